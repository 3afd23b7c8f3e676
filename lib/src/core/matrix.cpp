#include <laggard/core/matrix.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/require.hpp"

namespace laggard {
namespace {

/// With small pages, the page faults for a large array take longer than computing its values.
void ask_for_huge_pages([[maybe_unused]] std::span<double> values) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2 << 20;
  void* start = values.data();
  std::size_t size = values.size_bytes();
  if (size >= 2 * huge_page && std::align(huge_page, huge_page, start, size) != nullptr) {
    madvise(start, size / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

Matrix::Matrix(std::size_t rows, std::size_t cols, double fill)
    : Matrix(uninitialized(rows, cols)) {
  std::ranges::fill(values(), fill);
}

Matrix::Matrix(std::initializer_list<std::initializer_list<double>> rows)
    : Matrix(uninitialized(rows.size(), std::empty(rows) ? 0 : rows.begin()->size())) {
  std::size_t i = 0;
  for (const auto& entries : rows) {
    require(entries.size() == cols_, "row {} has a length of {}, but row 0 has {}", i,
            entries.size(), cols_);
    std::ranges::copy(entries, row(i++).begin());
  }
}

Matrix::Matrix(MatrixView view) : Matrix(uninitialized(view.rows(), view.cols())) {
  std::ranges::copy(view.values(), values().begin());
}

Matrix Matrix::uninitialized(std::size_t rows, std::size_t cols) {
  constexpr std::size_t most = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(double);
  require(cols == 0 || rows <= most / cols, "a matrix of {} by {} is too large", rows, cols);
  Matrix matrix;
  matrix.data_ = std::make_unique_for_overwrite<double[]>(rows * cols);
  matrix.rows_ = rows;
  matrix.cols_ = cols;
  ask_for_huge_pages(matrix.values());
  return matrix;
}

void Matrix::swap(Matrix& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(rows_, other.rows_);
  std::swap(cols_, other.cols_);
}

}  // namespace laggard
