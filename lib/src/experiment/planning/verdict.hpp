// Decides from simulated rounds whether another run would meet a goal.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "experiment/planning/goal.hpp"
#include "experiment/run/metrics.hpp"

namespace laggard {

/// The value of a metric over some rounds, and its standard deviation for a single round.
struct Variation {
  double mean = 0;
  double deviation = 0;
};

/// The metric must not be a percentile.
[[nodiscard]] Variation variation_of(const Metric& metric, std::span<const RoundScore> rounds);

/// A measured value as a fraction of the limit that the goal sets. Above 1, the goal is missed.
struct LimitUsage {
  double mean = 0;
  /// The mean plus a safety margin for the variation between seeds.
  double bound = 0;
  /// Whether the result is conclusive: more rounds are unlikely to move the bound across 1.
  bool clear = true;

  [[nodiscard]] bool holds() const { return bound <= 1; }
};

class GoalChecker {
 public:
  GoalChecker(const Goal& goal, std::size_t points);

  /// The number of rounds in the run that a verdict predicts, from 1,000 to 5,000. Within that
  /// range, it is chosen so that a target share allows about 50 misses.
  [[nodiscard]] std::size_t run_rounds() const { return run_rounds_; }

  /// Compares a figure with its upper limit, `allowed`. The margin is `caution` standard errors of
  /// the difference between a run of run_rounds() rounds and a run twice as long.
  [[nodiscard]] LimitUsage usage(Variation figure, double allowed, std::size_t rounds,
                                 double caution) const;

  /// Evaluates every quality target, and returns the result with the highest bound. For `mse`, a
  /// round with no answer counts as 100 times the target, so one such round in a hundred is enough
  /// to miss the target.
  [[nodiscard]] LimitUsage quality(std::vector<RoundScore> rounds, double caution) const;

 private:
  struct Target {
    Metric metric;
    /// The upper limit on the error, or on the share of inputs that are wrong or unanswered.
    double allowed;
  };

  std::vector<Target> targets_;
  double unanswered_mse_;
  std::size_t run_rounds_ = 1000;
};

}  // namespace laggard
