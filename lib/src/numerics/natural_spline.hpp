#pragma once

#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// What `smoothing_spline` gives at λ = 0, from three knots or more. It reads each value once.
[[nodiscard]] Matrix natural_spline(std::span<const double> knots, const Rows& values,
                                    std::span<const double> points);

}  // namespace laggard
