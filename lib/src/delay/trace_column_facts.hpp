// What the cells of a column in a trace say about it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "delay/trace_table.hpp"

namespace laggard {

/// The facts on which the choice of the latencies is based. They do not depend on the file's
/// format.
struct TraceColumn : Table::Column {
  /// Whether the file itself shows that it holds no measurements, as for an index.
  bool is_label = false;
  /// Whether some cell is neither a number nor missing.
  bool has_text = false;
  bool has_dates = false;
  /// Whether most of its cells are names such as "mean" and "p99".
  bool names_statistics = false;
  /// The cells that are numbers, in order.
  std::vector<double> numbers;
  /// How many of those are written as bare integers.
  std::size_t integers = 0;
};

[[nodiscard]] std::vector<TraceColumn> summarize_columns(MatrixView values);
[[nodiscard]] std::vector<TraceColumn> summarize_columns(const TraceTable& table,
                                                         std::span<const std::size_t> rows);

/// Whether the numbers are all HTTP statuses, or 0 for none, and at least half of them are 200.
[[nodiscard]] bool are_http_statuses(std::span<const double> numbers);

/// Whether each number is one more than the one before it.
[[nodiscard]] bool counts_up(std::span<const double> numbers);

/// Whether there are at least `fewest` numbers and they increase, as time stamps do. Ties are
/// allowed.
[[nodiscard]] bool is_increasing(std::span<const double> numbers, std::size_t fewest);

}  // namespace laggard
