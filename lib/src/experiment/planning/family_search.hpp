#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "experiment/planning/candidates.hpp"

namespace laggard {

/// Searches one family. For each step, it looks for the earliest stop rule that meets the goal.
///
/// It assumes that stopping earlier is cheaper, faster and less accurate, so it can bisect. It
/// tries no deadline later than the target p99 allows, so the latency needs no separate check.
class FamilySearch {
 public:
  /// Candidates whose objective is not below `bar` are ignored.
  FamilySearch(Candidates& candidates, const Goal& goal, std::span<const Duration> reply_times,
               SearchEffort effort, double bar);

  /// Returns the best candidate, or nothing if none beats `bar`. Each step must have its coding
  /// time set.
  [[nodiscard]] std::optional<Candidate> best_of(std::vector<Candidate> steps);

 private:
  enum class Advice : std::uint8_t { tighten, loosen, give_up };

  /// Tunes the deadline and `wait_for` of one step. Returns whether that found a new best
  /// candidate.
  bool tune(Candidate step);
  /// Tries the numbers of workers between this step and the one before.
  void tune_workers(Candidate step, std::span<const Candidate> steps);
  void tune_tolerance(Candidate step);
  /// Bisects over the candidates `stop(0)` to `stop(count - 1)`, which must be ordered from the
  /// tightest to the most lenient.
  template <class Stop>
  void bisect(std::size_t count, const Stop& stop);
  Advice consider(const Candidate& candidate);

  /// The deadlines to try for a step. Empty if encoding and decoding leave no time for replies.
  [[nodiscard]] std::vector<Duration> deadlines_of(const Candidate& step) const;
  /// Whether the step is a code that does more work than the budget allows. A code starts its tasks
  /// together, so no stop rule would save any.
  [[nodiscard]] bool does_too_much_work(Candidate step);
  /// Whether the step costs too much even if it stops at the median reply time.
  [[nodiscard]] bool is_too_costly(Candidate step);

  Candidates& candidates_;
  const Goal& goal_;
  std::span<const Duration> reply_times_;
  SearchEffort effort_;
  double bar_;
  std::optional<Candidate> leader_;
};

}  // namespace laggard
