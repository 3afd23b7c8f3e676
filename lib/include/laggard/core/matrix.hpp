#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>

namespace laggard {

/// A read-only view of row-major numbers that someone else owns.
class MatrixView {
 public:
  MatrixView() = default;
  MatrixView(const double* data, std::size_t rows, std::size_t cols)
      : data_(data), rows_(rows), cols_(cols) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] std::span<const double> values() const { return {data_, rows_ * cols_}; }
  [[nodiscard]] std::span<const double> row(std::size_t i) const {
    return {data_ + i * cols_, cols_};
  }
  [[nodiscard]] double operator()(std::size_t i, std::size_t j) const { return row(i)[j]; }

  /// The `count` rows from `first` on.
  [[nodiscard]] MatrixView slice(std::size_t first, std::size_t count) const {
    return {data_ + first * cols_, count, cols_};
  }

 private:
  const double* data_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
};

/// Row-major numbers: a row per input, task, reply or output.
///
/// This is not an Eigen type, because Eigen's allocator depends on the instruction set. A program
/// built with -march=native must be able to free what the portable library allocates.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t cols, double fill = 0.0);
  /// From rows of equal length: `Matrix{{1, 2}, {3, 4}}`.
  Matrix(std::initializer_list<std::initializer_list<double>> rows);
  explicit Matrix(MatrixView view);

  /// A matrix with uninitialized entries. The caller must write each entry before reading it.
  [[nodiscard]] static Matrix uninitialized(std::size_t rows, std::size_t cols);

  Matrix(const Matrix& other) : Matrix(other.view()) {}
  Matrix(Matrix&& other) noexcept { swap(other); }
  Matrix& operator=(Matrix other) noexcept {
    swap(other);
    return *this;
  }
  ~Matrix() = default;

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }

  [[nodiscard]] std::span<double> values() { return {data_.get(), rows_ * cols_}; }
  [[nodiscard]] std::span<const double> values() const { return view().values(); }
  [[nodiscard]] std::span<double> row(std::size_t i) { return {data_.get() + i * cols_, cols_}; }
  [[nodiscard]] std::span<const double> row(std::size_t i) const { return view().row(i); }
  [[nodiscard]] double& operator()(std::size_t i, std::size_t j) { return row(i)[j]; }
  [[nodiscard]] double operator()(std::size_t i, std::size_t j) const { return row(i)[j]; }

  [[nodiscard]] MatrixView view() const { return {data_.get(), rows_, cols_}; }
  operator MatrixView() const { return view(); }

 private:
  void swap(Matrix& other) noexcept;

  std::unique_ptr<double[]> data_;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
};

}  // namespace laggard
