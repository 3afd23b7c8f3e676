// The per-request output of load tools. A format supplies defaults for the trace options.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "delay/trace_table.hpp"

namespace laggard {

/// Lists are separated by commas. Every field may be empty, and a plain table has all of them so.
struct TraceFormat {
  std::string_view tool;
  /// The columns by which the format is recognised.
  std::string_view marks;
  /// The names of the columns, if the tool writes no header.
  std::string_view header;
  /// A further test on the cells, where the names are absent or too common.
  bool (*fits)(const TraceTable&) = nullptr;

  /// The columns that are in `unit`. The first holds the time of the whole request.
  std::string_view times;
  std::string_view unit;
  std::string_view where;
  std::string_view ok;
  /// Stands in for `ok` if the columns of that are absent or empty.
  std::string_view ok_otherwise;

  /// A column whose different values are different things, which must not be pooled unasked.
  std::string_view series;
  /// The JSON keys that a short name refers to first.
  std::string_view tags;
  /// Removes the rows that count another row's time again.
  void (*drop_overlaps)(const TraceTable&, std::vector<std::size_t>& rows) = nullptr;
  /// What the user must know about the tool's output.
  std::string_view caveat;
};

/// The table's format. If that has no header, this also names the table's columns.
[[nodiscard]] TraceFormat recognise_format(TraceTable& table);

/// Where a JSON file with these paths has its latencies. Empty if no known tool wrote it.
[[nodiscard]] std::string_view known_latency_key(std::span<const std::string_view> paths);

}  // namespace laggard
