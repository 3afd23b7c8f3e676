// Percentile bootstrap intervals.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>
#include <laggard/core/random.hpp>

#include "experiment/run/score.hpp"

namespace laggard {

inline constexpr double confidence = 0.95;
inline constexpr std::size_t replicate_count = 500;

struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// `value`, within the middle 95% of those replicates that are not NaN.
[[nodiscard]] Interval interval(double value, std::span<const double> replicates);

/// The usual block for resampling `count` correlated samples: their cube root.
[[nodiscard]] inline std::size_t block_length(std::size_t count) {
  return static_cast<std::size_t>(std::ceil(std::cbrt(static_cast<double>(count))));
}

/// How many rounds in a row are worth one independent round, going by their latencies' lag-1
/// autocorrelation. A queue near its limit remembers for long.
[[nodiscard]] double memory_of(std::span<const RoundScore> rounds);

/// A block for rounds that share a cluster: several times their memory, within reason.
[[nodiscard]] std::size_t block_length(std::span<const RoundScore> rounds);

/// Calls `take` with `count` indices below `count`, in circular blocks that start at random.
template <class Take>
void draw_blocks(RandomStream& random, std::size_t count, std::size_t block, const Take& take) {
  for (std::size_t drawn = 0, index = 0; drawn < count; ++drawn) {
    index = drawn % block == 0 ? random.below(count) : (index + 1) % count;
    take(index);
  }
}

/// A row for each of all_metrics(), and a column for each replicate.
///
/// Replicate b resamples the rounds of `runs[b mod runs.size()]`. Which rounds it takes depends on
/// the seed, b and their number alone. So replicates of two schemes are paired: they hold the same
/// stragglers, and their differences are replicates of the difference.
[[nodiscard]] Matrix bootstrap(std::span<const std::vector<RoundScore>> runs, std::size_t block,
                               std::uint64_t seed);

}  // namespace laggard
