#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/dense.hpp"

namespace laggard {

/// The correlation between a function's values at two points, as a function of their distance.
struct Kernel {
  /// From rough to infinitely smooth.
  enum class Shape : std::uint8_t { matern_3_2, matern_5_2, gaussian };

  Shape shape = Shape::matern_3_2;
  double length = 1;
  /// The share of each value's variance that is noise. A little keeps the solve stable.
  double nugget = 0;

  [[nodiscard]] double operator()(double distance) const;
  /// The derivative with respect to the squared distance.
  [[nodiscard]] double slope(double distance) const;
};

/// A Gaussian process with a fixed kernel, an unknown constant mean and an unknown variance,
/// conditioned on its values at some points, called sites. Each coordinate of the values is treated
/// as an independent draw of the process.
class GaussianProcess {
 public:
  /// `distance` holds the distances between the sites, and `series` has one row per coordinate.
  /// Returns nothing if the sites' correlation matrix is numerically singular.
  [[nodiscard]] static std::optional<GaussianProcess> fit(const Kernel& kernel, MatrixView distance,
                                                          MatrixView series);

  /// -2 times the log of the restricted likelihood, per coordinate and up to a constant.
  [[nodiscard]] double deviance() const;
  /// Its derivative with respect to each entry of the sites' correlation matrix.
  [[nodiscard]] Matrix deviance_gradient() const;

  /// On entry, `distance` has a row per target with its distances to the sites. Each row is
  /// overwritten with that target's weights on the sites. `variances` receives the targets'
  /// posterior variances.
  void predict(Matrix& distance, std::span<double> variances) const;

 private:
  GaussianProcess(const Kernel& kernel, Cholesky correlation, MatrixView series);

  Kernel kernel_;
  Cholesky correlation_;
  /// L⁻¹1, and its squared length.
  Matrix ones_;
  double ones_norm_ = 0;
  /// L⁻¹ times each series less its mean, and the mean of their squared lengths.
  Matrix whitened_;
  double residual_ = 0;
};

}  // namespace laggard
