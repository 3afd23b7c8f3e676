#include "workloads/column_roles.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_set>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"
#include "io/column_lookup.hpp"
#include "io/row_index.hpp"

namespace laggard {
namespace {

/// A column with more distinct values than this may hold amounts or identifiers, not categories.
constexpr std::size_t few_levels = 20;

std::string list_picked(const Table& table, std::span<const std::size_t> cols) {
  std::vector<Table::Column> picked;
  for (const std::size_t col : cols) picked.push_back(table.columns()[col]);
  return list_columns(picked);
}

bool has_label_name(const Table::Column& column) {
  constexpr auto names = std::to_array<std::string_view>(
      {"label", "labels", "class", "target", "y", "action", "outcome"});
  return std::ranges::count(names, lower_case(column.name)) > 0;
}

std::size_t find_label_column(const Table& table) {
  std::vector<std::size_t> found;
  for (std::size_t col = 0; col < table.cols(); ++col) {
    if (has_label_name(table.columns()[col])) found.push_back(col);
  }
  require(found.size() == 1,
          "{}: cannot tell which column holds the class; give --label-column one of {}, or give "
          "--labels a file",
          table.name(), list_columns(table.columns()));
  return found.front();
}

/// A first row of words is taken for a header even when it is data. This refuses the table if the
/// row has a "?", or if most of its cells occur again in their columns.
void check_header(const Table& table) {
  std::size_t recurring = 0;
  for (std::size_t col = 0; col < table.cols(); ++col) {
    const std::string& name = table.columns()[col].name;
    require(name != "?",
            "{}: the first row has no number, and a '?' in column {}, so it could be data or a "
            "header; add --no-header if it is data, and otherwise name that column",
            table.name(), table.columns()[col].position);
    std::size_t row = 0;
    while (row < table.rows() && table.cell(row, col) != name) ++row;
    if (row < table.rows() && !name.empty()) ++recurring;
  }
  require(2 * recurring <= table.cols(),
          "{}: the cells of the first row come again below it, so it could be data or a header; "
          "add --no-header if it is data, and otherwise have that row only once",
          table.name());
}

/// Counts the kinds of cell in one column, ignoring missing cells.
struct ColumnStats {
  ColumnStats(const Table& table, std::size_t col) {
    constexpr std::size_t bytes_per_level = 80;
    std::unordered_set<std::string_view> seen;
    for (std::size_t i = 0; i < table.rows(); ++i) {
      const std::string_view cell = table.cell(i, col);
      if (is_missing(cell)) continue;
      seen.insert(cell);
      table.budget().check(table.name(), bytes_of(seen.size(), bytes_per_level));
      if (parse_cell(cell) || parse_boolean(cell)) {
        ++numbers;
        is_whole &= cell.find_first_not_of("0123456789") == std::string_view::npos;
        longest = std::max(longest, cell.size());
      } else {
        if (words++ == 0) first_word = i;
        if (may_hide_number(cell)) ++near_numbers;
      }
    }
    levels = seen.size();
  }

  std::size_t numbers = 0;
  std::size_t words = 0;
  /// The number of words that resemble numbers, such as $12 or 12 kg.
  std::size_t near_numbers = 0;
  std::size_t levels = 0;
  /// The row of the first word.
  std::size_t first_word = 0;
  /// Whether every number consists only of digits, and the length of the longest number.
  bool is_whole = true;
  std::size_t longest = 0;
};

/// Whether a numeric column probably holds category codes: integers under a name such as MGR_ID, or
/// long integers that repeat often.
bool looks_like_codes(const ColumnStats& stats, std::string_view name) {
  const std::string lower = lower_case(name);
  const bool has_code_name = lower == "id" || lower.ends_with("_id") || lower.ends_with("code");
  return stats.is_whole && stats.levels > 2 &&
         (has_code_name || (stats.longest >= 5 && 2 * stats.levels <= stats.numbers));
}

void refuse_stray_words(const Table& table, std::size_t col, const ColumnStats& stats) {
  const bool are_amounts = 2 * stats.near_numbers > stats.words && stats.levels > few_levels;
  if (stats.numbers <= stats.words && !are_amounts) return;
  refuse(
      "{}: {} is not a number, but the column seems to hold numbers; write a plain number or leave "
      "the cell empty, or one-hot encode the column with --categorical {}{}",
      table.locate(stats.first_word, col), excerpt(table.cell(stats.first_word, col)),
      table.columns()[col].position, table.advice_to_ignore(col));
}

std::vector<bool> declared_categorical(const Table& table, std::string_view list) {
  const bool is_all = lower_case(trim(list)) == "all";
  std::vector<bool> declared(table.cols(), is_all);
  if (is_all) return declared;
  for (const std::size_t col :
       find_listed_columns(table.columns(), list, "--categorical", table.name())) {
    declared[col] = true;
  }
  return declared;
}

}  // namespace

ColumnRoles classify_columns(const Table& table, const DataOptions& options) {
  if (table.has_header()) check_header(table);
  ColumnRoles columns{.notes = table.notes()};
  const auto note = [&](const std::string& text) {
    columns.notes.push_back(fmt::format("{}: {}", table.name(), text));
  };
  const auto leave_out = [&](std::size_t col, std::string_view reason) {
    note(fmt::format("left out {}, which {}", table.describe(col), reason));
  };

  if (!options.label_column.empty()) {
    columns.label =
        find_column(table.columns(), options.label_column, "--label-column", table.name());
  } else if (options.labels.empty()) {
    columns.label = find_label_column(table);
    note(fmt::format("took {} for the class; --label-column chooses another",
                     table.describe(*columns.label)));
  }

  const std::vector<bool> declared = declared_categorical(table, options.categorical);
  std::vector<std::size_t> codes;
  for (std::size_t col = 0; col < table.cols(); ++col) {
    if (col == columns.label) continue;
    if (has_label_name(table.columns()[col])) {
      note(fmt::format("{} counts as a feature; if it holds the class, give it to --label-column{}",
                       table.describe(col), table.advice_to_ignore(col)));
    }
    const ColumnStats stats(table, col);
    if (table.is_index(col) || is_row_number_column(table, col)) {
      leave_out(col, "is an index");
    } else if (stats.levels == 0) {
      leave_out(col, "is empty");
    } else if (declared[col]) {
      columns.categorical.push_back(col);
    } else if (stats.words == 0) {
      columns.numeric.push_back(col);
      if (looks_like_codes(stats, table.columns()[col].name)) codes.push_back(col);
    } else {
      refuse_stray_words(table, col, stats);
      if (stats.levels == table.rows() && stats.levels > few_levels) {
        leave_out(col, "has other words in every row");
      } else {
        columns.categorical.push_back(col);
      }
    }
  }

  require(!columns.numeric.empty() || !columns.categorical.empty(),
          "{} has no column of features; it has {}", table.name(), list_columns(table.columns()));
  // Above numbers, a row of words stands out as a header. Above words, nothing shows that it is
  // one.
  if (table.has_header() && columns.numeric.empty() && options.categorical.empty()) {
    note(fmt::format("took {} for the names of the columns; add --no-header if they are data",
                     list_columns(table.columns())));
  }
  if (!columns.categorical.empty()) {
    note("one-hot encoded " + list_picked(table, columns.categorical));
  }
  if (!codes.empty()) {
    note(
        fmt::format("read {} as amounts; if they are codes, name them in --categorical, or give "
                    "--categorical all",
                    list_picked(table, codes)));
  }
  return columns;
}

}  // namespace laggard
