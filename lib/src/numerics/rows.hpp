#pragma once

#include <cstddef>
#include <vector>

#include <laggard/core/matrix.hpp>

namespace laggard {

/// Rows of one width that may lie anywhere in memory, as replies do.
struct Rows {
  Rows() = default;
  Rows(MatrixView matrix) : starts(matrix.rows()), width(matrix.cols()) {
    for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = matrix.row(i).data();
  }
  Rows(const Matrix& matrix) : Rows(matrix.view()) {}

  [[nodiscard]] std::size_t size() const { return starts.size(); }

  std::vector<const double*> starts;
  std::size_t width = 0;
};

}  // namespace laggard
