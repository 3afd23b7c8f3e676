#pragma once

#include <span>
#include <vector>

#include "codes/curve.hpp"

namespace laggard {

/// Estimates the mean squared error of `curve` at increasing `points`, by cross-validation.
///
/// Half of the knots predict the other half, which gives the error nearby at twice the spacing. A
/// quarter predict some of the rest too, which tells how fast the error grows with the gap: steeply
/// for a smooth function, hardly for a rough one. Each point's own gap then scales the first by the
/// second.
[[nodiscard]] std::vector<double> estimate_curve_errors(const Curve& curve,
                                                        std::span<const double> knots,
                                                        const Rows& values,
                                                        std::span<const double> points);

}  // namespace laggard
