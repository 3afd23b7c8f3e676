#include "io/table.hpp"

#include <algorithm>
#include <array>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"
#include "io/column_lookup.hpp"
#include "io/encoding.hpp"
#include "io/libsvm.hpp"

namespace laggard {
namespace {

std::string_view text_of_table(std::string_view text, std::string_view name) {
  require(!is_libsvm(text),
          "{} is a sparse LIBSVM file, which only laggard train --input reads; save it as NPY or "
          "CSV to use it here",
          name);
  return text;
}

bool is_summary_label(std::string_view cell) {
  constexpr auto labels = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "sum", "mean", "average", "median", "summe", "gesamt"});
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return std::ranges::count(labels, lower_case(cell)) > 0;
}

bool has_no_values(const Records& records, std::size_t record) {
  for (std::size_t j = 0; j < records.width(record); ++j) {
    if (!is_missing(records.cell(record, j))) return false;
  }
  return true;
}

/// The number of columns, taken from the header or else from the first row. Throws InputError if a
/// row does not match. Trailing empty cells are ignored, and a row without values may have any
/// width.
std::size_t common_width(const Records& records, const Heading& heading, std::size_t end,
                         std::string_view name) {
  std::size_t most = heading.names.size();
  std::size_t fewest = most;
  while (fewest > 0 && heading.names[fewest - 1].empty()) --fewest;
  std::string model = "the header";

  std::size_t widest = 0;
  for (std::size_t i = heading.end; i < end; ++i) {
    widest = std::max(widest, records.width(i));
    if (has_no_values(records, i)) continue;
    if (most == 0) {
      most = records.width(i);
      fewest = records.trimmed_width(i);
      model = fmt::format("line {}", records.line(i));
    }
    require(records.width(i) >= fewest,
            "{}, line {}: the row has {} of the {} cells that {} has; complete it or delete it, or "
            "see if the file is cut off",
            name, records.line(i), records.width(i), fewest, model);
    require(
        records.trimmed_width(i) <= most,
        "{}, line {}: the row has {} cells, but {} has {}; delete the extra ones, or put quotes "
        "around a cell that holds the separator",
        name, records.line(i), records.trimmed_width(i), model, most);
  }
  return most > 0 ? most : widest;
}

}  // namespace

Table::Table(std::string_view bytes, std::string_view name, const ReadOptions& options)
    : Table(DecodedText{decode_text(bytes, name, options.budget())}, name, options.holding(bytes)) {
}

Table::Table(DecodedText decoded, std::string_view name, const ReadOptions& options)
    : name_(name),
      budget_(options.budget().holding(decoded.text)),
      records_(text_of_table(decoded.text, name), name, budget_),
      has_flags_(options.layout.has_value()) {
  reserve_memory();
  const Heading heading = find_heading(records_, name, options.layout);
  has_header_ = !heading.names.empty();
  const std::size_t end = skip_summaries(heading.end);
  find_columns(heading, end);

  find_rows(heading, end, options.gaps);
  require(rows() > 0 && cols() > 0, "{} has {}", name,
          has_header_ ? "a header, but no rows of data below it" : "no data");
  if (options.layout) ignore_columns(*options.layout);
}

void Table::reserve_memory() {
  // A column has its entry and a name in the heading, in vectors that grow by doubling.
  constexpr std::size_t bytes_per_column = 3 * sizeof(Column);
  std::size_t widest = 0;
  for (std::size_t i = 0; i < records_.size(); ++i) widest = std::max(widest, records_.width(i));
  budget_ = budget_.holding(records_.bytes() + bytes_of(widest, bytes_per_column) +
                            bytes_of(records_.size(), sizeof(std::size_t)));
  budget_.check(name_, 0);
  rows_.reserve(records_.size());
}

void Table::ignore_columns(const TableLayout& layout) {
  std::vector<std::size_t> positions;
  std::string_view word;
  for (const std::size_t col :
       find_listed_columns(columns_, layout.ignore_columns, "--ignore-columns", name_)) {
    positions.push_back(columns_[col].position);
    if (!is_missing(cell(0, col)) && !looks_like_value(cell(0, col))) word = cell(0, col);
  }
  std::erase_if(columns_, [&](const Column& column) {
    return std::ranges::count(positions, column.position) > 0;
  });
  require(cols() > 0, "{}: --ignore-columns leaves no column; name fewer", name_);
  if (!has_header_ && !layout.no_header && !word.empty()) check_first_row(word);
}

/// Without its ignored column, a header such as "country,2019,2020" would pass for data.
void Table::check_first_row(std::string_view ignored_cell) {
  constexpr std::string_view numerals = "0123456789";
  bool is_like_header = ignored_cell.find_first_of(numerals) == std::string_view::npos;
  for (std::size_t col = 0; col < cols(); ++col) {
    const std::string_view first = cell(0, col);
    is_like_header &= !first.empty() && first.find_first_not_of(numerals) == std::string_view::npos;
  }
  const std::string row =
      fmt::format("{}, line {}: the row with {}", name_, line(0), excerpt(ignored_cell));
  constexpr std::string_view fix =
      "if it is a header, delete it or start each name with a letter, and if not, add --no-header";
  require(!is_like_header, "{} could be a header or data; {}", row, fix);
  notes_.push_back(fmt::format("{} is read as data; {}", row, fix));
}

/// Returns the record at which the data ends, excluding summary rows such as totals at the bottom.
/// The data starts at record `first`.
std::size_t Table::skip_summaries(std::size_t first) {
  std::size_t end = records_.size();
  for (std::size_t i = end; i > first; --i) {
    const std::vector<std::string_view> cells = records_.nonempty_cells(i - 1);
    if (cells.empty()) {
      if (!notes_.empty()) end = i - 1;
      continue;
    }
    if (cells.size() < 2 || !is_summary_label(cells.front())) break;
    end = i - 1;
    notes_.push_back(fmt::format("{}, line {}: left out the row {}", name_, records_.line(end),
                                 excerpt(cells.front())));
  }
  return end;
}

void Table::find_columns(const Heading& heading, std::size_t end) {
  const std::size_t width = common_width(records_, heading, end, name_);
  const auto is_used = [&](const Column& column) {
    for (std::size_t i = heading.end; i < end; ++i) {
      if (!records_.cell(i, column.position - 1).empty()) return true;
    }
    return !column.name.empty();
  };
  for (std::size_t j = 0; j < width; ++j) {
    columns_.push_back({.name = has_header_ ? heading.names[j] : "",
                        .unit = heading.units.empty() ? "" : heading.units[j],
                        .position = j + 1});
  }
  // Without a header, an empty column between two others may be data that went missing.
  if (has_header_) std::erase_if(columns_, [&](const Column& column) { return !is_used(column); });
  while (!columns_.empty() && !is_used(columns_.back())) columns_.pop_back();
  columns_.erase(columns_.begin(), std::ranges::find_if(columns_, is_used));
}

void Table::find_rows(const Heading& heading, std::size_t end, Gaps gaps) {
  // In a single-column file, a phrase followed by a blank row is ambiguous. It may be a title, or a
  // column name followed by a missing value.
  const bool may_be_title = cols() == 1 && columns_.front().name.find(' ') != std::string::npos &&
                            heading.end < end && records_.trimmed_width(heading.end) == 0;
  // A reply's row number identifies its worker, so one row too many or too few would assign the
  // replies to the wrong workers.
  if (gaps == Gaps::rows && (heading.may_hide_row || may_be_title)) {
    refuse(
        "{}, line {}: this could be part of a heading or a missing reply; delete it, or write "
        "NaN in each of its cells",
        name_, records_.line(may_be_title ? heading.end : heading.end - 1));
  }

  const auto is_row = [&](std::size_t record) {
    if (records_.trimmed_width(record) > 0) return true;
    if (gaps != Gaps::none) return records_.width(record) > 0 || cols() == 1;
    // pandas writes NaN in a single column as "", so such a row must not be dropped as blank.
    return records_.width(record) == 1 && cols() == 1 && !(may_be_title && record == heading.end);
  };
  for (std::size_t i = heading.end; i < end; ++i) {
    if (is_row(i)) rows_.push_back(i);
  }
  while (!rows_.empty() && records_.width(rows_.back()) == 0) rows_.pop_back();

  if (cols() == 1 && !rows_.empty() && rows_.back() >= heading.end + rows()) {
    std::size_t first = heading.end;
    while (is_row(first)) ++first;
    notes_.push_back(
        fmt::format("{}: left out {}, the first on line {}; if a value is missing there, later "
                    "rows have moved up",
                    name_, counted(rows_.back() + 1 - heading.end - rows(), "blank line"),
                    records_.line(first)));
  }
}

bool Table::is_index(std::size_t col) const {
  const Column& column = columns_[col];
  // pandas renames an unnamed index to "Unnamed: 0" when it reads a file and writes it again.
  return has_header_ && cols() > 1 &&
         ((column.name.empty() && column.position == 1) || column.name.starts_with("Unnamed: 0"));
}

std::string Table::describe(std::size_t col) const {
  const Column& column = columns_[col];
  if (column.name.empty()) return fmt::format("column {}", column.position);
  return fmt::format("column {} ({})", column.position, excerpt(column.name));
}

std::string Table::advice_to_ignore(std::size_t col) const {
  if (!has_flags_ || cols() == 1) return "";
  return fmt::format(", or leave the column out with --ignore-columns {}", columns_[col].position);
}

std::string Table::locate(std::size_t row, std::size_t col) const {
  return fmt::format("{}, line {}, {}", name_, line(row), describe(col));
}

}  // namespace laggard
