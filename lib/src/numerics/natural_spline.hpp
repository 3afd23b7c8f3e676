#pragma once

#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// The natural interpolating spline, which equals `smoothing_spline` at λ = 0. It needs at least
/// three knots, and makes a single pass over the values.
[[nodiscard]] Matrix natural_spline(std::span<const double> knots, const Rows& values,
                                    std::span<const double> points);

}  // namespace laggard
