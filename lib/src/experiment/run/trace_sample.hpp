// Estimates the uncertainty that comes from a trace being only a sample, often a small one, of a
// service's latencies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "delay/trace.hpp"

namespace laggard {

/// The lag-1 autocorrelation of the rows' ranks. Using ranks makes it robust to outliers.
[[nodiscard]] double serial_correlation(const Trace& trace);

/// A bootstrap resample of the trace: the same number of rows, drawn with replacement, and in
/// blocks if they are correlated. A row is one sample, or one round if the trace has a column per
/// worker.
[[nodiscard]] Trace resample(const Trace& trace, std::size_t block, std::uint64_t seed,
                             std::size_t number);

/// Warns if the trace has too few samples in its tail, or has serial correlation that sampling with
/// this `block` would lose.
[[nodiscard]] std::vector<std::string> trace_warnings(const Trace& trace, std::size_t block);

}  // namespace laggard
