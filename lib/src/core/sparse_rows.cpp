#include "core/sparse_rows.hpp"

#include <algorithm>

namespace laggard {

double SparseRows::bytes_for(std::size_t rows, std::size_t entries) {
  return static_cast<double>(rows) * sizeof(std::size_t) +
         static_cast<double>(entries) * (sizeof(std::uint32_t) + sizeof(double));
}

void SparseRows::reserve(std::size_t rows, std::size_t entries) {
  starts_.reserve(rows + 1);
  columns_.reserve(entries);
  values_.reserve(entries);
}

void SparseRows::add(std::size_t col, double value) {
  cols_ = std::max(cols_, col + 1);
  if (value == 0) return;
  columns_.push_back(static_cast<std::uint32_t>(col));
  values_.push_back(value);
}

void SparseRows::drop_first_column() {
  for (std::uint32_t& col : columns_) --col;
  --cols_;
}

SparseRows SparseRows::pick(std::span<const std::size_t> rows) const {
  std::size_t count = 0;
  for (const std::size_t row : rows) count += starts_[row + 1] - starts_[row];

  SparseRows picked;
  picked.cols_ = cols_;
  picked.reserve(rows.size(), count);
  for (const std::size_t row : rows) {
    for_each_entry(row, [&](std::size_t col, double value) { picked.add(col, value); });
    picked.end_row();
  }
  return picked;
}

void SparseRows::multiply(std::size_t first, std::span<const double> vector,
                          std::span<double> products) const {
  for (std::size_t i = 0; i < products.size(); ++i) {
    double product = 0;
    for_each_entry(first + i,
                   [&](std::size_t col, double value) { product += value * vector[col]; });
    products[i] = product;
  }
}

void SparseRows::accumulate(std::size_t first, std::span<const double> factors,
                            std::span<double> sum) const {
  for (std::size_t i = 0; i < factors.size(); ++i) {
    for_each_entry(first + i,
                   [&](std::size_t col, double value) { sum[col] += factors[i] * value; });
  }
}

}  // namespace laggard
