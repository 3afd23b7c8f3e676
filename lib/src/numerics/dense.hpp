// Small dense linear algebra. Its one source file is the only one that includes Eigen.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <laggard/core/matrix.hpp>

namespace laggard {

[[nodiscard]] Matrix transposed(MatrixView matrix);

struct Spectrum {
  /// Decreasing.
  std::vector<double> values;
  /// A row each, of length 1.
  Matrix vectors;
};

[[nodiscard]] Spectrum symmetric_spectrum(MatrixView matrix);

/// A positive definite matrix as L Lᵀ.
class Cholesky {
 public:
  /// Reads the upper triangle. Nothing if, to rounding, the matrix is not positive definite.
  [[nodiscard]] static std::optional<Cholesky> of(Matrix matrix);

  [[nodiscard]] double log_determinant() const;
  /// Replace each row x by L⁻¹x, or by L⁻ᵀx.
  void solve_lower(Matrix& rows) const;
  void solve_upper(Matrix& rows) const;

 private:
  explicit Cholesky(Matrix factor) : factor_(std::move(factor)) {}

  Matrix factor_;
};

/// For each row t of `targets`, the shortest w with wᵀ·`design` = t, by Householder QR. The design
/// has at least as many rows as columns. Such weights, applied to data at the design's rows, read
/// the least-squares fit at t.
[[nodiscard]] Matrix least_norm_weights(MatrixView design, MatrixView targets);

/// The same for a design of any shape and rank: the shortest of the w that come closest.
[[nodiscard]] Matrix least_squares_weights(MatrixView design, MatrixView targets);

/// The same for a square design, by LU: each target's coordinates in the basis of its rows.
[[nodiscard]] Matrix coordinates(MatrixView basis, MatrixView targets);

}  // namespace laggard
