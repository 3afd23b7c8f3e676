// Which columns of a trace hold latencies.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "delay/trace_column_facts.hpp"

namespace laggard {

/// A column of latencies, or a column of the times at which requests stopped.
struct LatencySource {
  std::size_t col = 0;
  /// In the second case, the column of the times at which they started.
  std::optional<std::size_t> start;
};

/// Every column except ids, time stamps, statuses, sizes and text; or else a start and a stop.
/// Throws InputError, naming `file`, if the choice is ambiguous.
[[nodiscard]] std::vector<LatencySource> find_latencies(std::span<const TraceColumn> columns,
                                                        std::string_view file);

}  // namespace laggard
