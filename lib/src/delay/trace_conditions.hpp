// Conditions on the rows of a trace, as --trace-where and --trace-ok state them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "delay/trace_table.hpp"

namespace laggard {

/// COLUMN=VALUE or COLUMN!=VALUE, where any of several values may match.
struct Condition {
  std::size_t col = 0;
  bool is_negated = false;
  /// An empty value matches a missing cell, and "2xx" matches 200 to 299.
  std::vector<std::string> values;

  [[nodiscard]] bool holds(const TraceTable& table, std::size_t row) const;
};

using Conditions = std::vector<Condition>;

/// Reads a list such as "label=home,login,status!=5xx". A value may contain commas if it is the
/// only one in the list and some cell has it. Throws InputError, naming `flag`.
[[nodiscard]] Conditions parse_conditions(std::string_view text, const TraceTable& table,
                                          std::string_view flag);

/// The same for a format's defaults. A tool can be told to omit columns, so conditions on columns
/// that the table lacks are left out.
[[nodiscard]] Conditions default_conditions(std::string_view text, const TraceTable& table);

[[nodiscard]] bool all_hold(const Conditions& conditions, const TraceTable& table, std::size_t row);

/// The conditions as a user would type them.
[[nodiscard]] std::string describe(const Conditions& conditions, const TraceTable& table);

/// COLUMN=VALUE for each value that the conditions exclude but no row has. It may be misspelt.
[[nodiscard]] Conditions unmatched_exclusions(const Conditions& conditions,
                                              const TraceTable& table);

/// The different cells that a column has in these rows, in quotes, in order of appearance.
[[nodiscard]] std::vector<std::string> distinct_cells(const TraceTable& table, std::size_t col,
                                                      std::span<const std::size_t> rows);

}  // namespace laggard
