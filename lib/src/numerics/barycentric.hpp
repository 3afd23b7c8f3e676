#pragma once

#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// Berrut's rational interpolant through `values[i]` at `knots[i]`, a row for each of `points`:
///
///     r(z) = Σ w_i y_i / (z - z_i)  /  Σ w_i / (z - z_i),    w_i = (-1)^i.
///
/// The knots increase strictly, so the signs alternate and r has no real pole.
[[nodiscard]] Matrix berrut(std::span<const double> knots, const Rows& values,
                            std::span<const double> points);

/// Like `berrut`, but gives the interpolating polynomial. The knots must be a complete set of
/// Chebyshev points of the first kind. The formula is the same, with w_i = (-1)^i √(1 - z_i²).
[[nodiscard]] Matrix chebyshev_polynomial(std::span<const double> knots, const Rows& values,
                                          std::span<const double> points);

}  // namespace laggard
