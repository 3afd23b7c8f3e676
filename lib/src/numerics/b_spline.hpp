#pragma once

#include <cstddef>
#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

inline constexpr std::size_t max_spline_degree = 7;

/// The not-a-knot spline of an odd `degree` through `values[i]` at `knots[i]`, a row for each of
/// `points`. Its end pieces go on beyond the end knots. There are more knots than the degree, and
/// they increase strictly. It costs O(n) a coordinate.
[[nodiscard]] Matrix interpolating_spline(std::span<const double> knots, const Rows& values,
                                          std::size_t degree, std::span<const double> points);

}  // namespace laggard
