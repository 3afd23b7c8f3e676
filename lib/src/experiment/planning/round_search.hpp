// The search behind `laggard plan round`.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "experiment/planning/candidates.hpp"

namespace laggard {

/// What a search found.
struct RoundChoice {
  RunSettings base;
  /// Its `max_workers` is always set.
  Goal goal;
  /// For each approach, its best confirmed candidate, or else the one nearest to the goal. The
  /// overall pick comes first.
  std::vector<Candidate> leaders;
  std::vector<Candidate> frontier;
  std::size_t tried = 0;
  /// True if no reply arrives within the target p99. The leaders are then the fastest candidates
  /// that meet the rest of the goal.
  bool out_of_time = false;
  std::vector<std::string> warnings;

  [[nodiscard]] const Candidate& pick() const { return leaders.front(); }
  [[nodiscard]] bool meets(const Candidate& leader) const {
    return leader.confirmed && !out_of_time;
  }
  [[nodiscard]] bool met() const { return meets(pick()); }
  [[nodiscard]] bool by_speed() const { return goal.wants_speed() || out_of_time; }
};

/// Whether a run setting is given by the user, rather than chosen by the search.
[[nodiscard]] bool concerns_round_search(const Setting& setting);

/// Searches scheme, workers, stop rule and hedge delay under the conditions of `base`, whose other
/// settings are at their defaults. Throws InputError and Stopped.
[[nodiscard]] RoundChoice search_rounds(RunSettings base, Goal goal,
                                        const Supervision& supervision);

}  // namespace laggard
