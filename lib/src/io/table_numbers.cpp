#include "io/table_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"
#include "io/number_format.hpp"
#include "io/row_index.hpp"

namespace laggard {
namespace {

bool holds_only_words(const Table& table, std::size_t col) {
  bool has_word = false;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const std::string_view cell = table.cell(i, col);
    if (may_hide_number(cell) || parse_boolean(cell)) return false;
    has_word |= !is_missing(cell);
  }
  return has_word;
}

void check_index(const Table& table, std::size_t col) {
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const double value = parse_cell(table.cell(i, col)).value_or(0);
    if (value != std::floor(value)) {
      refuse(
          "{}: {} stands under no name, so it could be data or an index; name the column or "
          "delete it{}",
          table.locate(i, col), excerpt(table.cell(i, col)), table.advice_to_ignore(col));
    }
  }
}

[[noreturn]] void refuse_gap(const Table& table, std::size_t row, std::size_t col, Gaps gaps) {
  const std::string_view cell = table.cell(row, col);
  refuse("{}: the cell is {}; {}{}", table.locate(row, col), cell.empty() ? "empty" : excerpt(cell),
         gaps == Gaps::rows ? "a missing reply is a whole row of NaN or of empty cells"
                            : "fill in a number, or delete the row",
         table.advice_to_ignore(col));
}

/// A row of empty cells may also be a spacer, which would shift the later replies to other workers.
void note_blank_rows(const Table& table, std::vector<std::string>& notes) {
  std::size_t count = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (table.is_blank(i) && count++ == 0) first = i;
  }
  if (count == 0) return;
  notes.push_back(fmt::format("{}: counted {} as missing, the first on line {}", table.name(),
                              counted(count, "empty row"), table.line(first)));
}

}  // namespace

Matrix read_numbers(const Table& table, std::span<const std::size_t> columns, Gaps gaps) {
  table.budget().check(table.name(), bytes_of(table.rows() * columns.size(), sizeof(double)));
  NumberFormat number_format(table.separator());
  for (std::size_t i = 0; i < table.rows() && !number_format.is_settled(); ++i) {
    for (const std::size_t col : columns) number_format.learn(table.cell(i, col));
  }

  Matrix values(table.rows(), columns.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const auto is_gap = [&](std::size_t col) { return is_missing(table.cell(i, col)); };
    if (gaps == Gaps::rows && std::ranges::all_of(columns, is_gap)) continue;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const std::string_view cell = table.cell(i, columns[j]);
      if (const auto number = number_format.read(cell)) {
        values(i, j) = *number;
      } else if (const auto boolean = parse_boolean(cell)) {
        values(i, j) = *boolean;
      } else if (!is_missing(cell)) {
        const bool may_be_header = i == 0 && !table.has_header() && !looks_like_value(cell);
        refuse("{}: {}{}{}", table.locate(i, columns[j]), number_format.explain_rejection(cell),
               may_be_header ? " (a header has only names, and no numbers); if this row is one, "
                               "start each name with a letter"
                             : "",
               parse_cell(cell) ? "" : table.advice_to_ignore(columns[j]));
      } else if (gaps != Gaps::cells) {
        refuse_gap(table, i, columns[j], gaps);
      }
    }
  }
  return values;
}

Array read_numbers(const Table& table, Gaps gaps) {
  if (gaps == Gaps::rows) check_worker_order(table);
  Array array{.notes = table.notes(), .indexes = row_indexes(table)};
  std::vector<std::size_t> columns;
  for (std::size_t col = 0; col < table.cols(); ++col) {
    if (table.is_index(col)) check_index(table, col);
    const bool is_index = table.is_index(col) || is_row_number_column(table, col);
    if (is_index || (table.has_header() && holds_only_words(table, col))) {
      array.notes.push_back(fmt::format("{}: left out {}, which {}", table.name(),
                                        table.describe(col),
                                        is_index ? "is an index" : "holds no numbers"));
    } else {
      columns.push_back(col);
    }
  }
  require(!columns.empty(), "{} has no column of numbers: line {} ends with {}", table.name(),
          table.line(0), excerpt(table.cell(0, table.cols() - 1)));

  array.values = read_numbers(table, columns, gaps);
  if (gaps == Gaps::rows) note_blank_rows(table, array.notes);
  array.shape = {table.rows(), columns.size()};
  return array;
}

}  // namespace laggard
