#include "delay/trace_conditions.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_set>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"

namespace laggard {
namespace {

/// Spreadsheets and pandas rewrite true as TRUE and 200 as 200.0, so those are compared as numbers.
/// Longer numbers, such as ids, would lose digits.
std::optional<double> small_integer(std::string_view cell) {
  if (const auto boolean = parse_boolean(cell)) return boolean;
  const auto number = parse_cell(cell);
  return number && std::abs(*number) < 1e9 && *number == std::floor(*number) ? number
                                                                             : std::nullopt;
}

bool cell_matches(std::string_view cell, std::string_view value) {
  if (cell == value) return true;
  if (value.empty()) return is_missing(cell);
  if (value.size() == 3 && lower_case(value).ends_with("xx")) {
    const auto status = small_integer(cell);
    return status && std::floor(*status / 100) == value.front() - '0';
  }
  const auto wanted = small_integer(value);
  return wanted && wanted == small_integer(cell);
}

struct Comparison {
  std::string_view column;
  bool is_negated;
  std::string_view value;
};

std::optional<Comparison> split_comparison(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0) return std::nullopt;
  const bool is_negated = text[equals - 1] == '!';
  return Comparison{trim(text.substr(0, is_negated ? equals - 1 : equals)), is_negated,
                    trim(text.substr(equals + 1))};
}

/// The text must start with a comparison. `find` gives a column, or nothing to skip its condition.
template <class Find>
Conditions split_conditions(std::string_view text, const Find& find) {
  Conditions conditions;
  std::optional<std::size_t> col;
  for (std::string_view piece : split(text, ',')) {
    if (const auto comparison = split_comparison(piece)) {
      col = find(comparison->column);
      if (col) conditions.push_back({*col, comparison->is_negated});
      piece = comparison->value;
    }
    if (col) conditions.back().values.emplace_back(piece);
  }
  return conditions;
}

}  // namespace

bool Condition::holds(const TraceTable& table, std::size_t row) const {
  const std::string_view cell = table.cell(row, col);
  return is_negated != std::ranges::any_of(values, [&](const std::string& value) {
           return cell_matches(cell, value);
         });
}

Conditions parse_conditions(std::string_view text, const TraceTable& table, std::string_view flag) {
  text = trim(text);
  if (text.empty()) return {};
  const auto whole = split_comparison(text);
  require(whole && split_comparison(split(text, ',').front()),
          "{} takes COLUMN=VALUE or COLUMN!=VALUE, not {}", flag, excerpt(text));
  const std::size_t col = table.at(whole->column, flag);
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (table.cell(i, col) == whole->value)
      return {{col, whole->is_negated, {std::string(whole->value)}}};
  }
  return split_conditions(text, [&](std::string_view name) { return table.at(name, flag); });
}

Conditions default_conditions(std::string_view text, const TraceTable& table) {
  return split_conditions(text, [&](std::string_view name) { return table.find(name); });
}

bool all_hold(const Conditions& conditions, const TraceTable& table, std::size_t row) {
  return std::ranges::all_of(conditions,
                             [&](const Condition& one) { return one.holds(table, row); });
}

std::string describe(const Conditions& conditions, const TraceTable& table) {
  std::string text;
  for (const Condition& condition : conditions) {
    const Table::Column& column = table.columns()[condition.col];
    text += column.name.empty() ? std::to_string(column.position) : column.name;
    text += condition.is_negated ? "!=" : "=";
    for (const std::string& value : condition.values) text += value + ',';
  }
  if (!text.empty()) text.pop_back();
  return text;
}

Conditions unmatched_exclusions(const Conditions& conditions, const TraceTable& table) {
  Conditions unmatched;
  for (const Condition& condition : conditions) {
    if (!condition.is_negated) continue;
    for (const std::string& value : condition.values) {
      std::size_t row = 0;
      while (row < table.rows() && !cell_matches(table.cell(row, condition.col), value)) ++row;
      if (row == table.rows()) unmatched.push_back({condition.col, false, {value}});
    }
  }
  return unmatched;
}

std::vector<std::string> distinct_cells(const TraceTable& table, std::size_t col,
                                        std::span<const std::size_t> rows) {
  std::unordered_set<std::string_view> seen;
  std::vector<std::string> cells;
  for (const std::size_t row : rows) {
    if (seen.insert(table.cell(row, col)).second) cells.push_back(excerpt(table.cell(row, col)));
  }
  return cells;
}

}  // namespace laggard
