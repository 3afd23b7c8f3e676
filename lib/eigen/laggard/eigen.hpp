// Eigen matrices to and from Laggard's. This header is optional: link `laggard::eigen` to use it.
// It is compiled only in your program, so Eigen follows your compiler flags.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <laggard/core/matrix.hpp>
#include <laggard/runtime/function.hpp>

namespace laggard {

using EigenRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Views with no copy, which are valid for as long as the matrix is.
[[nodiscard]] inline Eigen::Map<const EigenRows> as_eigen(MatrixView matrix) {
  return {matrix.values().data(), static_cast<Eigen::Index>(matrix.rows()),
          static_cast<Eigen::Index>(matrix.cols())};
}
[[nodiscard]] inline Eigen::Map<EigenRows> as_eigen(Matrix& matrix) {
  return {matrix.values().data(), static_cast<Eigen::Index>(matrix.rows()),
          static_cast<Eigen::Index>(matrix.cols())};
}
/// A view of a temporary would dangle. Use `to_eigen`.
void as_eigen(Matrix&&) = delete;

[[nodiscard]] inline Eigen::MatrixXd to_eigen(MatrixView matrix) { return as_eigen(matrix); }

/// A copy of any dense matrix, array or expression, in either storage order. Each row is an input,
/// so a column vector is a batch of single numbers.
template <class Derived>
[[nodiscard]] Matrix from_eigen(const Eigen::DenseBase<Derived>& values) {
  Matrix matrix = Matrix::uninitialized(static_cast<std::size_t>(values.rows()),
                                        static_cast<std::size_t>(values.cols()));
  as_eigen(matrix) = values.derived().template cast<double>().matrix();
  return matrix;
}

/// A Function from an `f` that takes one input as a column vector of doubles. It returns a number,
/// or a dense matrix, array or expression, whose entries are taken row by row.
template <class F>
[[nodiscard]] Function eigen_function(F f) {
  return [f = std::move(f)](std::span<const double> input) {
    const auto to_values = []<class Result>(const Result& result) {
      if constexpr (std::is_arithmetic_v<Result>) {
        return std::vector{static_cast<double>(result)};
      } else {
        const Matrix rows = from_eigen(result);
        return std::vector(rows.values().begin(), rows.values().end());
      }
    };
    // One expression, so that a result which refers to its argument is read while that lives.
    return to_values(f(Eigen::Map<const Eigen::VectorXd>(input.data(), std::ssize(input))));
  };
}

}  // namespace laggard
