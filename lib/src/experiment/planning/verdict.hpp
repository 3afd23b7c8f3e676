// Whether some rounds show that another run would meet a goal.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "experiment/planning/goal.hpp"
#include "experiment/run/metrics.hpp"

namespace laggard {

/// A figure of some rounds, and the standard deviation of one round.
struct Variation {
  double mean = 0;
  double deviation = 0;
};

/// For a metric that is no percentile.
[[nodiscard]] Variation variation_of(const Metric& metric, std::span<const RoundScore> rounds);

/// How much of what a goal allows is used, so that 1 is its limit.
struct Strain {
  double mean = 0;
  /// With a margin for the luck of a seed.
  double bound = 0;
  /// Whether more rounds would hardly move the bound to the other side of 1.
  bool clear = true;

  [[nodiscard]] bool holds() const { return bound <= 1; }
};

class Judge {
 public:
  Judge(const Goal& goal, std::size_t points);

  /// The length of the run that verdicts are about. It is long enough for some 50 of the misses
  /// that a target share allows, within reason.
  [[nodiscard]] std::size_t run_rounds() const { return run_rounds_; }

  /// Of a figure that may be `allowed` at most. The margin is `caution` standard errors of the
  /// difference between such a run and one twice as long.
  [[nodiscard]] Strain strain(Variation figure, double allowed, std::size_t rounds,
                              double caution) const;

  /// Of the target on the answers that is most strained. For `mse`, a round with no answer counts
  /// as 100 times the target, so that one in a hundred is enough to miss it.
  [[nodiscard]] Strain quality(std::vector<RoundScore> rounds, double caution) const;

 private:
  struct Target {
    Metric metric;
    /// The error, or the share of inputs that go wrong.
    double allowed;
  };

  std::vector<Target> targets_;
  double unanswered_mse_;
  std::size_t run_rounds_ = 1000;
};

}  // namespace laggard
