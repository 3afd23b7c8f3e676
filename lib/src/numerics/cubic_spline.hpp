#pragma once

#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// The natural cubic smoothing spline of `values[i]` at `knots[i]`, a row for each of `points`.
/// Over n strictly increasing knots it minimises
///
///     (1/n) Σ ‖g(t_i) - y_i‖² + λ ∫ ‖g''‖²,
///
/// and it is linear beyond the end knots. It costs O(n) per coordinate.
[[nodiscard]] Matrix cubic_spline(std::span<const double> knots, const Rows& values, double lambda,
                                  std::span<const double> points);

/// Like `cubic_spline`, but without the faster special case for λ = 0.
[[nodiscard]] Matrix smoothing_spline(std::span<const double> knots, const Rows& values,
                                      double lambda, std::span<const double> points);

}  // namespace laggard
