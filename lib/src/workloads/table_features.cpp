#include "workloads/table_features.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/table_numbers.hpp"

namespace laggard {
namespace {

/// Maps each category of one column to the index of its one-hot feature.
using Levels = std::unordered_map<std::string_view, std::size_t>;

std::string column_name(const Table& table, std::size_t col) {
  const Table::Column& column = table.columns()[col];
  return column.name.empty() ? std::to_string(column.position) : column.name;
}

struct Imputation {
  std::size_t gaps = 0;
  double mean = 0;
};

Imputation fill_gaps(Matrix& numbers, std::size_t col, std::span<const std::size_t> rows) {
  Imputation imputation;
  double count = 0;
  for (const std::size_t row : rows) {
    const double value = numbers(row, col);
    if (!std::isnan(value)) imputation.mean += (value - imputation.mean) / ++count;
  }
  for (const std::size_t row : rows) {
    if (!std::isnan(numbers(row, col))) continue;
    numbers(row, col) = imputation.mean;
    ++imputation.gaps;
  }
  return imputation;
}

}  // namespace

Dataset table_features(const Table& table, const ColumnRoles& columns,
                       std::span<const std::size_t> rows, MemoryBudget budget) {
  const std::size_t width = columns.numeric.size() + columns.categorical.size();
  budget = budget.holding(bytes_of(table.rows() * columns.numeric.size(), sizeof(double)));
  budget.check(table.name(), 0);

  Dataset data;
  Matrix numbers = read_numbers(table, columns.numeric, Gaps::cells);
  std::vector<std::string> filled;
  for (std::size_t j = 0; j < numbers.cols(); ++j) {
    data.feature_names.push_back(column_name(table, columns.numeric[j]));
    if (const auto [gaps, mean] = fill_gaps(numbers, j, rows); gaps > 0) {
      filled.push_back(
          fmt::format("{} in {} with {:.6g}", gaps, table.describe(columns.numeric[j]), mean));
    }
  }
  if (!filled.empty()) {
    data.notes.push_back(fmt::format("{}: filled missing numbers with their column's mean: {}",
                                     table.name(), list_some(filled)));
  }

  if (columns.categorical.empty()) {
    data.values = CompactRows(rows.size(), width, table.name(), budget,
                              [&](std::size_t i, std::span<double> values) {
                                std::ranges::copy(numbers.row(rows[i]), values.begin());
                              });
    return data;
  }

  budget = budget.holding(SparseRows::bytes_for(rows.size(), rows.size() * width));
  budget.check(table.name(), 0);
  // A category has a node in its map, and a name in a vector that grows by doubling.
  constexpr std::size_t bytes_per_level = 160;
  std::vector<Levels> levels;
  for (const std::size_t col : columns.categorical) {
    Levels& features = levels.emplace_back();
    for (const std::size_t row : rows) {
      const std::string_view cell = table.cell(row, col);
      if (features.try_emplace(cell, data.feature_names.size()).second) {
        data.feature_names.push_back(fmt::format("{}={}", column_name(table, col), cell));
        budget = budget.holding(bytes_per_level).holding(data.feature_names.back());
        budget.check(table.name(), 0);
      }
    }
  }

  SparseRows& sparse = data.values.emplace<SparseRows>();
  sparse.reserve(rows.size(), rows.size() * width);
  for (const std::size_t row : rows) {
    for (std::size_t j = 0; j < numbers.cols(); ++j) sparse.add(j, numbers(row, j));
    for (std::size_t j = 0; j < levels.size(); ++j) {
      sparse.add(levels[j].at(table.cell(row, columns.categorical[j])), 1);
    }
    sparse.end_row();
  }
  return data;
}

}  // namespace laggard
