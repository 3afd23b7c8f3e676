#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "experiment/planning/candidates.hpp"

namespace laggard {

/// The search of one family. At each step it looks for the tightest stop that meets the goal.
///
/// It takes a tighter stop to be cheaper, faster and worse, which makes that a bisection. No
/// deadline is later than the target p99 allows, so the latency needs no verdict.
class FamilySearch {
 public:
  /// Only a candidate whose objective is under `bar` is of interest.
  FamilySearch(Candidates& candidates, const Goal& goal, std::span<const Duration> reply_times,
               SearchEffort effort, double bar);

  /// Each step is a candidate with its coding time. Empty if none beats the bar.
  [[nodiscard]] std::optional<Candidate> best_of(std::vector<Candidate> steps);

 private:
  enum class Advice : std::uint8_t { tighten, loosen, give_up };

  /// Whether the step gave a new leader.
  bool tune(Candidate step);
  /// Tries the numbers of workers between this step and the one before.
  void tune_workers(Candidate step, std::span<const Candidate> steps);
  void tune_tolerance(Candidate step);
  /// `stop(i)` is ever more lenient as i goes up to `count` - 1.
  template <class Stop>
  void bisect(std::size_t count, const Stop& stop);
  Advice consider(const Candidate& candidate);

  /// Empty if coding leaves no time.
  [[nodiscard]] std::vector<Duration> deadlines_of(const Candidate& step) const;
  /// Whether it costs too much even if it stops when only half of the replies have come.
  [[nodiscard]] bool is_too_costly(Candidate step);

  Candidates& candidates_;
  const Goal& goal_;
  std::span<const Duration> reply_times_;
  SearchEffort effort_;
  double bar_;
  std::optional<Candidate> leader_;
};

}  // namespace laggard
