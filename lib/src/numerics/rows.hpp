#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

namespace laggard {

/// A view of rows of equal width that need not be contiguous in memory, such as workers' replies.
struct Rows {
  Rows() = default;
  Rows(MatrixView matrix) : starts(matrix.rows()), width(matrix.cols()) {
    for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = matrix.row(i).data();
  }
  Rows(const Matrix& matrix) : Rows(matrix.view()) {}

  [[nodiscard]] std::size_t size() const { return starts.size(); }

  [[nodiscard]] std::span<const double> row(std::size_t i) const { return {starts[i], width}; }

  /// Adds rows of the same width.
  void append(const Rows& more) {
    starts.insert(starts.end(), more.starts.begin(), more.starts.end());
  }

  /// The first `count` rows, or all if there are fewer.
  [[nodiscard]] Rows head(std::size_t count) const { return slice(0, std::min(count, size())); }

  [[nodiscard]] Rows column(std::size_t c) const {
    Rows one = *this;
    one.width = 1;
    for (const double*& start : one.starts) start += c;
    return one;
  }

  [[nodiscard]] Rows pick(const std::vector<std::size_t>& indices) const {
    Rows picked;
    picked.width = width;
    picked.starts.reserve(indices.size());
    for (const std::size_t i : indices) picked.starts.push_back(starts[i]);
    return picked;
  }

  [[nodiscard]] Rows slice(std::size_t first, std::size_t count) const {
    std::vector<std::size_t> indices(count);
    std::iota(indices.begin(), indices.end(), first);
    return pick(indices);
  }

  [[nodiscard]] Matrix to_matrix() const {
    Matrix matrix = Matrix::uninitialized(size(), width);
    for (std::size_t i = 0; i < size(); ++i) std::copy_n(starts[i], width, matrix.row(i).begin());
    return matrix;
  }

  std::vector<const double*> starts;
  std::size_t width = 0;
};

}  // namespace laggard
