// Which rows of a trace are requests, and which of those succeeded.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <laggard/delay/delay.hpp>

#include "delay/trace_column_facts.hpp"
#include "delay/trace_conditions.hpp"
#include "delay/trace_formats.hpp"

namespace laggard {

struct RowSelection {
  std::vector<std::size_t> rows;
  /// The user's conditions, and the format's on the other columns.
  Conditions where;
  /// How many rows were left out because they count another row's time again.
  std::size_t overlaps = 0;
};

/// Throws InputError if no row is left, or if those left are different things.
[[nodiscard]] RowSelection select_rows(const TraceTable& table, const TraceFormat& format,
                                       const TraceOptions& options);

/// What holds in the row of a request that succeeded: the user's conditions, or else the format's.
/// Throws InputError if it holds in none of the `rows`.
[[nodiscard]] Conditions success_conditions(const TraceTable& table, const TraceFormat& format,
                                            const TraceOptions& options,
                                            std::span<const std::size_t> rows);

/// A warning if some column seems to mark failures among these rows, or else nothing.
[[nodiscard]] std::string failure_warning(const TraceTable& table,
                                          std::span<const TraceColumn> columns,
                                          std::span<const std::size_t> replies);

}  // namespace laggard
