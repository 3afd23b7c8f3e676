// Which columns of a trace hold latencies.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace laggard {

/// What the choice goes by, whatever the format of the file.
struct TraceColumn : Table::Column {
  /// Whether the file itself marks it as an index.
  bool is_index = false;
  /// Whether some cell is neither a number nor missing.
  bool has_text = false;
  /// The cells that are numbers, in order.
  std::vector<double> numbers;
};

/// The index of the column that `choice` names, or, if that is empty, of every column that is no
/// id, time stamp or text. Throws InputError where that is in doubt; messages name `file`.
[[nodiscard]] std::vector<std::size_t> latency_columns(std::span<const TraceColumn> columns,
                                                       std::string_view choice,
                                                       std::string_view file);

}  // namespace laggard
