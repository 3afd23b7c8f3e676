#pragma once

#include <cstddef>
#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

inline constexpr std::size_t max_spline_degree = 7;

/// Evaluates the not-a-knot spline of odd `degree` through `values[i]` at `knots[i]`, giving one
/// row for each of `points`. Outside the knots, the end polynomials are extended. The knots must
/// increase strictly, and there must be more of them than `degree`. It costs O(n) per coordinate.
[[nodiscard]] Matrix interpolating_spline(std::span<const double> knots, const Rows& values,
                                          std::size_t degree, std::span<const double> points);

}  // namespace laggard
