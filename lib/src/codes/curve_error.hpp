#pragma once

#include <span>
#include <vector>

#include "codes/curve.hpp"

namespace laggard {

/// Estimates the mean squared error of `curve` at increasing `points`, by cross-validation.
///
/// Each half of the knots predicts the other half, which measures the local error at twice the real
/// spacing. A second fit, to a quarter of the knots, measures how fast the error grows with the
/// spacing: steeply for a smooth function, and hardly at all for a rough one. That growth rate is
/// used to scale the local error to the real spacing around each point.
[[nodiscard]] std::vector<double> estimate_curve_errors(const Curve& curve,
                                                        std::span<const double> knots,
                                                        const Rows& values,
                                                        std::span<const double> points);

}  // namespace laggard
