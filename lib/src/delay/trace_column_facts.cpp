#include "delay/trace_column_facts.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "delay/trace_column_names.hpp"
#include "delay/trace_times.hpp"
#include "io/cell.hpp"

namespace laggard {
namespace {

bool names_statistics(const TraceTable& table, std::size_t col, std::span<const std::size_t> rows) {
  rows = rows.first(std::min<std::size_t>(rows.size(), 20));
  std::set<std::string_view> names;
  for (const std::size_t row : rows) {
    const std::string_view cell = table.cell(row, col);
    if (cell.size() < 20 && parse_column_name(cell).summary == ColumnName::Summary::statistic)
      names.insert(cell);
  }
  return names.size() >= 2 && 3 * names.size() >= rows.size();
}

}  // namespace

std::vector<TraceColumn> summarize_columns(MatrixView values) {
  std::vector<TraceColumn> columns(values.cols());
  for (std::size_t j = 0; j < values.cols(); ++j) {
    columns[j].position = j + 1;
    for (std::size_t i = 0; i < values.rows(); ++i) {
      if (!std::isnan(values(i, j))) columns[j].numbers.push_back(values(i, j));
    }
  }
  return columns;
}

std::vector<TraceColumn> summarize_columns(const TraceTable& table,
                                           std::span<const std::size_t> rows) {
  std::vector<TraceColumn> columns;
  for (std::size_t j = 0; j < table.cols(); ++j) {
    TraceColumn column{table.columns()[j], table.is_label(j)};
    for (const std::size_t i : rows) {
      const std::string_view text = table.cell(i, j);
      if (is_missing(text)) continue;
      const Quantity cell = split_unit(text);
      const auto number = parse_cell(cell.number);
      if (number && (cell.unit.empty() || unit_named(cell.unit))) {
        column.numbers.push_back(*number);
        if (text.find_first_not_of("0123456789") == std::string_view::npos) ++column.integers;
      } else {
        column.has_text = true;
        column.has_dates = column.has_dates || is_date_time(text);
      }
    }
    column.names_statistics = column.has_text && names_statistics(table, j, rows);
    columns.push_back(std::move(column));
  }
  return columns;
}

bool are_http_statuses(std::span<const double> numbers) {
  const auto is_status = [](double x) {
    return x == std::floor(x) && (x == 0 || (x >= 200 && x < 600));
  };
  return numbers.size() >= 3 && std::ranges::all_of(numbers, is_status) &&
         2 * std::ranges::count(numbers, 200) >= std::ssize(numbers);
}

bool counts_up(std::span<const double> numbers) {
  if (numbers.size() < 2 || (numbers.size() == 2 && numbers.front() > 1)) return false;
  return std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) ==
         numbers.end();
}

bool is_increasing(std::span<const double> numbers, std::size_t fewest) {
  return numbers.size() >= fewest && std::ranges::is_sorted(numbers) &&
         numbers.front() < numbers.back();
}

}  // namespace laggard
