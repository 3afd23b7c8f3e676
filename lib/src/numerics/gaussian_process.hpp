#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/dense.hpp"

namespace laggard {

/// How alike a function is at two points, by their distance.
struct Kernel {
  /// From rough to infinitely smooth.
  enum class Shape : std::uint8_t { matern_3_2, matern_5_2, gaussian };

  Shape shape = Shape::matern_3_2;
  double length = 1;
  /// The share of each value's variance that is noise. A little keeps the solve stable.
  double nugget = 0;

  [[nodiscard]] double operator()(double distance) const;
};

/// A process with one kernel, an unknown constant mean and an unknown variance, given its values at
/// some sites. The coordinates of the values are independent draws of it.
class GaussianProcess {
 public:
  /// `distance` is between the sites, and `series` has a row for each coordinate. Nothing if the
  /// kernel makes the sites indistinguishable.
  [[nodiscard]] static std::optional<GaussianProcess> fit(const Kernel& kernel, MatrixView distance,
                                                          MatrixView series);

  /// -2 log of the restricted likelihood, for each coordinate and less a constant.
  [[nodiscard]] double deviance() const;

  /// `distance` has a row for each target. It becomes the targets' weights on the sites, and
  /// `variances` gets their posterior variances.
  void predict(Matrix& distance, std::span<double> variances) const;

 private:
  GaussianProcess(const Kernel& kernel, Cholesky correlation, MatrixView series);

  Kernel kernel_;
  Cholesky correlation_;
  /// L⁻¹1, and its squared length.
  Matrix ones_;
  double ones_norm_ = 0;
  /// The whitened values' sum of squares about their mean, for each coordinate.
  double residual_ = 0;
};

}  // namespace laggard
