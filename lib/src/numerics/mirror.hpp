// Barycentric interpolation at points that lie in pairs ±z, from knots that mostly lie in pairs ±β.
//
// With a and b the weighted values at β and -β, p = 1/(z - β) and q = 1/(z + β), a pair of knots
// adds pa + qb to the numerator at z, and -(qa + pb) to that at -z. These are E + O and O - E, for
// E = (p + q)(a + b)/2 and O = (p - q)(a - b)/2: half as many products.
#pragma once

#include <optional>
#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// Returns nothing if the points are not symmetric about 0, or if too few knots are paired for this
/// method to be faster.
[[nodiscard]] std::optional<Matrix> mirrored_barycentric(std::span<const double> knots,
                                                         std::span<const double> knot_weights,
                                                         const Rows& values,
                                                         std::span<const double> points);

}  // namespace laggard
