// The banded factorisation behind the cubic smoothing spline.
//
// With each knot's value and slope as the unknowns, the spline's equations are block tridiagonal.
// Eliminating them from left to right is a Kalman filter for a slope that does a random walk and a
// value that is seen through noise; substituting back is the Rauch-Tung-Striebel smoother (Wecker
// and Ansley, 1983). The textbook pentadiagonal system has a condition that grows as λ/h³, and
// loses every digit at thousands of Chebyshev knots. This form needs no subtraction at all.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace laggard {

/// How the sweeps cross from one knot to the next. Below, (g, m) is the value and slope at the left
/// knot, (G, M) those at the right one, and y the datum there.
struct SplineStep {
  double length;

  /// Forward, with p = g + length·m:  G = gain·y + keep·p,  M = m + slope_gain·(y - p).
  double gain, keep, slope_gain;

  /// Backward, with (u, v) = (G - length·M - g, M - m):  (g, m) += back · (u, v).
  double back[2][2];
};

/// A step for each pair of neighbouring knots. The forward sweep starts from (y_0, 0).
[[nodiscard]] std::vector<SplineStep> factor_spline(std::span<const double> knots, double lambda);

/// The trace of the map from the data to the fit at the knots: n at λ = 0, falling to 2. λ > 0.
[[nodiscard]] double spline_trace(std::span<const double> knots, double lambda);

/// The spline at one point, from the values and slopes at two knots.
struct HermiteWeights {
  std::size_t left, right;
  double left_value, left_slope, right_value, right_slope;
};

[[nodiscard]] HermiteWeights hermite_weights(std::span<const double> knots, double point);

}  // namespace laggard
