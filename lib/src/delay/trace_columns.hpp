// Which columns of a trace hold latencies.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace laggard {

/// The facts about a column that the choice is based on. They do not depend on the file's format.
struct TraceColumn : Table::Column {
  /// Whether the file itself marks it as an index.
  bool is_index = false;
  /// Whether some cell is neither a number nor missing.
  bool has_text = false;
  /// The cells that are numbers, in order.
  std::vector<double> numbers;
};

/// The indices of the latency columns. If `choice` names a column, only that one is returned.
/// Otherwise all columns are, except ids, time stamps and text. Throws InputError, naming `file`,
/// if the choice is ambiguous.
[[nodiscard]] std::vector<std::size_t> latency_columns(std::span<const TraceColumn> columns,
                                                       std::string_view choice,
                                                       std::string_view file);

}  // namespace laggard
