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

/// `value`, with an interval that covers the middle 95% of the replicates. NaN replicates are
/// ignored.
[[nodiscard]] Interval interval(double value, std::span<const double> replicates);

/// The usual block length for resampling `count` correlated samples: the cube root of `count`.
[[nodiscard]] inline std::size_t block_length(std::size_t count) {
  return static_cast<std::size_t>(std::ceil(std::cbrt(static_cast<double>(count))));
}

/// How many consecutive rounds carry as much information as one independent round, estimated from
/// the lag-1 autocorrelation of their latencies. It is large when a queue is near saturation.
[[nodiscard]] double autocorrelation_time(std::span<const RoundScore> rounds);

/// The block length for rounds that share a cluster: twice autocorrelation_time(rounds), capped at
/// a quarter of the rounds, and never less than the usual block length.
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
/// Replicate b resamples the rounds of `runs[b mod runs.size()]`. The rounds that it picks depend
/// only on the seed, b, the block length and the number of rounds. The replicates of two schemes
/// are therefore paired: they contain the same stragglers, so subtracting them gives replicates of
/// the difference.
[[nodiscard]] Matrix bootstrap(std::span<const std::vector<RoundScore>> runs, std::size_t block,
                               std::uint64_t seed);

}  // namespace laggard
