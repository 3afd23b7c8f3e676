#include "io/row_index.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"
#include "io/table.hpp"

namespace laggard {
namespace {

bool has_index_name(const Table& table, std::size_t col) {
  constexpr auto names = std::to_array<std::string_view>(
      {"#", "id", "idx", "index", "no", "no.", "nr", "row", "worker", "worker_id"});
  return table.cols() > 1 && std::ranges::count(names, lower_case(table.columns()[col].name)) > 0;
}

bool counts_from(double first, const Table& table, std::size_t col) {
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (parse_cell(table.cell(i, col)) != first + static_cast<double>(i)) return false;
  }
  return true;
}

RowIndex summarize_index(const Table& table, std::size_t col) {
  RowIndex index{.name = table.is_index(col) ? "" : lower_case(table.columns()[col].name),
                 .counts_rows = counts_from(0, table, col) || counts_from(1, table, col)};
  std::vector<std::string> start;
  std::optional<double> previous;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const std::string_view cell = table.cell(i, col);
    const auto number = parse_cell(cell);
    index.digest = 31 * index.digest +
                   (number ? std::hash<double>()(*number) : std::hash<std::string_view>()(cell));
    index.is_shuffled |= number && previous && *number < *previous;
    previous = number;
    if (i < 3) start.push_back(excerpt(cell));
  }
  index.description = fmt::format("{}, {}, which starts with {}", table.name(), table.describe(col),
                                  list_some(start));
  return index;
}

void check_against(const RowIndex& index, std::span<const RowIndex> others, std::string_view what) {
  constexpr std::string_view fix =
      "put both files in one order; if their rows do match, save them without an index "
      "(index=False in pandas)";
  if (std::ranges::count(others, index.digest, &RowIndex::digest) > 0) return;
  for (const RowIndex& other : others) {
    require(other.name != index.name || (index.counts_rows && other.counts_rows),
            "the inputs and the labels have different indexes: {}, and {}; {}", index.description,
            other.description, fix);
  }
  // Ids may come in any order, but pandas numbers rows in the order that they first had.
  require(!index.name.empty() || !index.is_shuffled,
          "{}, is a shuffled index that the {} do not have; {}", index.description, what, fix);
}

/// The number in "7", "w7" or "worker-7".
std::optional<double> worker_number(std::string_view cell) {
  if (const auto number = parse_cell(cell)) return number;
  return parse_cell(cell.substr(cell.find_last_not_of("0123456789") + 1));
}

/// A column called "id" or "index" may be an output of f, unless it differs in every row.
bool names_workers(const Table& table, std::size_t col) {
  if (!has_index_name(table, col)) return table.is_index(col);
  if (lower_case(table.columns()[col].name).starts_with("worker")) return true;
  std::vector<double> numbers;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (const auto number = worker_number(table.cell(i, col))) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return std::ranges::all_of(numbers, [](double x) { return x == std::floor(x); }) &&
         std::ranges::adjacent_find(numbers) == numbers.end();
}

}  // namespace

bool is_row_number_column(const Table& table, std::size_t col) {
  if (!has_index_name(table, col)) return false;
  const auto first = parse_cell(table.cell(0, col));
  return first && counts_from(*first, table, col);
}

std::vector<RowIndex> row_indexes(const Table& table) {
  std::vector<RowIndex> indexes;
  for (std::size_t col = 0; col < table.cols(); ++col) {
    if (table.is_index(col) || has_index_name(table, col))
      indexes.push_back(summarize_index(table, col));
  }
  return indexes;
}

void check_same_order(std::span<const RowIndex> inputs, std::span<const RowIndex> labels) {
  for (const RowIndex& index : inputs) check_against(index, labels, "labels");
  for (const RowIndex& index : labels) check_against(index, inputs, "inputs");
}

void check_worker_order(const Table& replies) {
  for (std::size_t col = 0; col < replies.cols(); ++col) {
    if (!names_workers(replies, col)) continue;
    // R and spreadsheets count from 1.
    const std::size_t first = worker_number(replies.cell(0, col)) == 1 ? 1 : 0;
    for (std::size_t i = 0; i < replies.rows(); ++i) {
      const auto number = worker_number(replies.cell(i, col));
      if (!number || *number == static_cast<double>(first + i)) continue;
      refuse(
          "{}: {} is out of order, since row n must be the reply of worker n; sort the rows by "
          "this "
          "column, and keep a row of NaN for each missing reply. If it does not number the "
          "workers, give it another name{}",
          replies.locate(i, col), excerpt(replies.cell(i, col)), replies.advice_to_ignore(col));
    }
  }
}

}  // namespace laggard
