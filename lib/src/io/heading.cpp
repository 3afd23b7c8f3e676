#include "io/heading.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"

namespace laggard {
namespace {

bool is_number(std::string_view cell) { return !is_missing(cell) && parse_cell(cell); }

/// Whether a cell is unlikely to be a column name. "about 1.5" counts as a malformed value, but
/// "worker 1" and "10.0.0.1" count as names.
bool is_unlike_name(std::string_view cell) {
  if (std::ranges::count(cell, '.') == 3) return false;
  const std::string_view last_word = cell.substr(cell.rfind(' ') + 1);
  return is_missing(cell) || looks_like_value(cell) ||
         (last_word.find('.') != std::string_view::npos && is_number(last_word));
}

bool is_data(const Records& records, std::size_t record) {
  const std::vector<std::string_view> cells = records.nonempty_cells(record);
  const auto is_value = [](std::string_view cell) {
    const auto [number, unit] = split_unit(cell);
    return is_error_value(cell) || (is_number(number) && (unit.empty() || unit.ends_with('s')));
  };
  return !cells.empty() &&
         (std::ranges::any_of(cells, is_value) || std::ranges::all_of(cells, is_unlike_name));
}

/// Skips titles and metadata lines such as "Exported,2024-05-01", which may hold numbers but are
/// not data. The header below them is recognised by a blank row above it, or by having more cells.
/// Returns the header's record, or 0 if there is nothing to skip.
std::size_t skip_metadata(const Records& records) {
  std::size_t widest = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::vector<std::string_view> cells = records.nonempty_cells(i);
    if (cells.empty()) continue;
    const bool stands_out =
        widest > 0 && (records.trimmed_width(i - 1) == 0 || cells.size() > widest);
    if (stands_out && cells.size() >= widest && !is_data(records, i)) return i;
    if (cells.size() > 2 || is_number(split_unit(cells.front()).number) ||
        is_missing(cells.front()))
      break;
    widest = std::max(widest, cells.size());
  }
  return 0;
}

/// Finds the record with the column names: the one with the most non-empty cells in the last block
/// of text above the data. The earliest record wins a tie.
std::optional<std::size_t> find_names(const Records& records, std::size_t top, std::size_t data) {
  std::size_t i = data;
  while (i > top && records.trimmed_width(i - 1) == 0) --i;
  std::optional<std::size_t> best;
  for (; i > top && records.trimmed_width(i - 1) > 0; --i) {
    if (!best || records.nonempty_cells(i - 1).size() >= records.nonempty_cells(*best).size())
      best = i - 1;
  }
  return best;
}

/// In a table of words, a blank row does not show where titles end and the table starts: it may as
/// well lie between two rows. So the header is the first record that is as wide as `names`.
std::size_t first_as_wide_as(const Records& records, std::size_t names) {
  std::size_t first = 0;
  while (records.trimmed_width(first) < records.trimmed_width(names)) ++first;
  return first;
}

/// Whether a record is a title: a single cell on the left, above data with several columns.
bool is_title(const Records& records, std::size_t record, std::size_t data) {
  if (data == records.size() || records.nonempty_cells(record).size() > 1) return false;
  return records.nonempty_cells(data).size() > 1 &&
         records.trimmed_width(record) < records.trimmed_width(data);
}

bool is_unit(std::string_view cell) {
  constexpr auto units = std::to_array<std::string_view>(
      {"-", "%",       "ns",           "us", "µs", "μs", "ms", "s",  "sec", "min",
       "h", "seconds", "milliseconds", "mm", "cm", "km", "kg", "Hz", "°C",  "bytes"});
  return (cell.starts_with('(') && cell.ends_with(')')) ||
         (cell.starts_with('[') && cell.ends_with(']')) || std::ranges::count(units, cell) > 0;
}

/// Whether the cells of a record, from `column` on, are `start`, `start` + 1, and so on.
bool counts_up(const Records& records, std::size_t record, std::size_t column, std::size_t start) {
  if (record >= records.size() || records.trimmed_width(record) <= column) return false;
  for (std::size_t j = column; j < records.trimmed_width(record); ++j) {
    if (records.cell(record, j) != std::to_string(start + j - column)) return false;
  }
  return true;
}

/// Whether a record such as 0,1,2 is the header that pandas writes for unnamed columns. pandas
/// writes every float with a decimal mark, even 2.0, so a bare 0 above a column of floats is not
/// data.
bool is_numbered_header(const Records& records, std::size_t record, std::string_view name,
                        bool has_flags) {
  if (record + 1 >= records.size()) return false;
  const std::string_view corner = records.cell(record, 0);
  if (corner.empty() || !(looks_like_value(corner) || is_missing(corner))) {
    const std::string_view below = records.cell(record + 1, 0);
    const bool has_index = corner.empty() ? !below.empty() : is_number(below);
    return has_index && (counts_up(records, record, 1, 0) ||
                         (records.trimmed_width(record) > 2 && counts_up(records, record, 1, 1)));
  }
  if (!counts_up(records, record, 0, 0)) return false;

  std::size_t floats = 0;
  std::size_t integers = 0;
  bool has_whole_float = false;
  for (std::size_t i = record + 1; i < std::min(records.size(), record + 200); ++i) {
    for (const std::string_view cell : records.nonempty_cells(i)) {
      if (is_number(cell))
        ++(cell.find_first_of(".,eE") == std::string_view::npos ? integers : floats);
      has_whole_float |= cell.ends_with(".0") || cell.ends_with(",0");
    }
  }
  const std::size_t width = records.trimmed_width(record);
  const bool only_floats = floats > 0 && integers == 0;
  if (only_floats && (width > 2 || has_whole_float)) return true;
  require(!only_floats && (width <= 2 || counts_up(records, record + 1, 0, width)),
          "{}, line {}: this could be data, or the column numbers that pandas writes; if it is "
          "data, {}, and if not, delete it or save with header=False",
          name, records.line(record), has_flags ? "add --no-header" : "write its 0 as 0.0");
  return false;
}

std::vector<std::string> cells_of(const Records& records, std::size_t record, std::size_t count) {
  std::vector<std::string> cells;
  cells.reserve(count);
  for (std::size_t j = 0; j < count; ++j) cells.emplace_back(records.cell(record, j));
  return cells;
}

Heading heading_at(const Records& records, std::size_t header) {
  Heading heading{.names = cells_of(records, header, records.width(header)), .end = header + 1};
  if (heading.end == records.size() || is_data(records, heading.end)) return heading;
  const std::vector<std::string_view> below = records.nonempty_cells(heading.end);
  if (!below.empty() && std::ranges::all_of(below, is_unit)) {
    heading.units = cells_of(records, heading.end++, heading.names.size());
    heading.may_hide_row = std::ranges::count(below, "-") == std::ssize(below);
  }
  return heading;
}

/// The header that numpy.savetxt writes as a comment, if it has a name for each column.
std::vector<std::string> names_in_comment(const Records& records, std::size_t width) {
  const std::string& comment = records.opening_comment();
  if (comment.find(':') != std::string_view::npos) return {};
  for (const char separator : {records.separator(), ',', ' '}) {
    std::vector<std::string_view> names = split(comment, separator);
    if (separator == ' ') std::erase(names, "");
    if (names.size() == width) return {names.begin(), names.end()};
  }
  return {};
}

/// The heading of a table that has only comments above the record `data`.
Heading heading_of_comments(const Records& records, std::size_t data) {
  if (records.opening_comment().empty() || records.width(0) > 0) return {};
  return {.end = data,
          .may_hide_row = records.trimmed_width(data) == 1 || records.width(data - 1) > 0};
}

}  // namespace

Heading find_heading(const Records& records, std::string_view name,
                     const std::optional<TableLayout>& layout) {
  if (layout && layout->no_header) {
    std::size_t data = 0;
    while (data < records.size() && records.trimmed_width(data) == 0) ++data;
    return data == records.size() ? Heading{.end = data} : heading_of_comments(records, data);
  }

  const std::size_t top = skip_metadata(records);
  std::size_t data = top;
  while (data < records.size() && !is_data(records, data)) ++data;

  const auto text = find_names(records, top, data);
  if (text && data == records.size() && records.trimmed_width(*text) > 1) {
    return heading_at(records, first_as_wide_as(records, *text));
  }
  if (text && !is_title(records, *text, data)) return heading_at(records, *text);
  if (data == records.size()) return {.end = data};
  if (is_numbered_header(records, data, name, layout.has_value())) return heading_at(records, data);
  if (text) return {.end = data, .may_hide_row = true};

  Heading heading = heading_of_comments(records, data);
  heading.names = names_in_comment(records, records.trimmed_width(data));
  return heading;
}

}  // namespace laggard
