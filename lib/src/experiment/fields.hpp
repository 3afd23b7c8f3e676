// Structs of doubles as rows of a table.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "core/members.hpp"

namespace laggard {

template <class Row>
struct Field {
  const char* name;
  double Row::*member;
};

/// The values of one field over all rows, leaving out NaNs.
template <class Rows, class Row>
[[nodiscard]] std::vector<double> values_of(const Rows& rows, double Row::*field) {
  std::vector<double> values;
  values.reserve(rows.size());
  for (const Row& row : rows) {
    if (!std::isnan(row.*field)) values.push_back(row.*field);
  }
  return values;
}

template <class Rows, class Row>
[[nodiscard]] double total(const Rows& rows, double Row::*field) {
  double sum = 0;
  for (const double value : values_of(rows, field)) sum += value;
  return sum;
}

/// A matrix with one column per field, followed by `spare` extra columns.
template <class Row>
[[nodiscard]] Matrix to_matrix(const std::vector<Row>& rows, std::span<const Field<Row>> fields,
                               std::size_t spare = 0) {
  Matrix matrix(rows.size(), fields.size() + spare);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < fields.size(); ++j) matrix(i, j) = rows[i].*fields[j].member;
  }
  return matrix;
}

template <class Row>
[[nodiscard]] std::vector<Row> from_matrix(MatrixView matrix, std::span<const Field<Row>> fields) {
  std::vector<Row> rows(matrix.rows());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < fields.size(); ++j) rows[i].*fields[j].member = matrix(i, j);
  }
  return rows;
}

}  // namespace laggard
