// The configurations that a search for a round goes through.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "experiment/planning/goal.hpp"
#include "experiment/run/settings.hpp"

namespace laggard {

constexpr auto value_names(Approach) { return std::array{"uncoded", "hedge", "code"}; }

/// One scheme and its options.
struct Family {
  Approach approach;
  /// The configurations in order of increasing redundancy: more workers, or an earlier hedge.
  std::vector<RunSettings> steps;
};

/// Numbers of workers from `points` to the goal's `max_workers`, about an eighth apart. They
/// include the most that a budget of work pays for.
[[nodiscard]] std::vector<std::size_t> worker_counts(std::size_t points, const Goal& goal);

/// The families to search. The likely winners come first, so that the others are ruled out early.
/// `base` has the degree of `f` if it is known, and `reply_times` is a sorted sample.
[[nodiscard]] std::vector<Family> families(const RunSettings& base, const Goal& goal,
                                           std::span<const std::size_t> workers,
                                           std::span<const Duration> reply_times);

/// Times from about `first` to `last`, 2% apart, each rounded to three significant digits.
[[nodiscard]] std::vector<Duration> deadlines(Duration first, Duration last);

/// The quantile of a sorted sample at `share`.
[[nodiscard]] Duration time_within(std::span<const Duration> times, double share);

}  // namespace laggard
