// A trace is a sample of a service's latencies, and often a small one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "delay/trace.hpp"

namespace laggard {

/// The lag-1 autocorrelation of the rows' ranks, which one outlier cannot hide or fake.
[[nodiscard]] double serial_correlation(const Trace& trace);

/// A trace that might as well have been measured: as many rows, drawn with replacement, in blocks
/// if they are correlated. A row is a sample, or a whole round of a table.
[[nodiscard]] Trace resample(const Trace& trace, std::size_t block, std::uint64_t seed,
                             std::size_t number);

/// Sentences on a thin tail, and on correlation that sampling in blocks of `block` loses.
[[nodiscard]] std::vector<std::string> trace_warnings(const Trace& trace, std::size_t block);

}  // namespace laggard
