// The part of a natural interpolating spline that depends on its knots and points alone.
//
// With h_i the gap after knot i, δ_i the slope across it and m_i a sixth of the second derivative,
//
//     h_{i-1} m_{i-1} + 2 (h_{i-1} + h_i) m_i + h_i m_{i+1} = δ_i - δ_{i-1},
//
// and m is 0 at both ends. Elimination turns the right-hand sides into d_i from left to right. Only
// the m beside a point are wanted, and each is a weighted sum of the d up to the next wanted one,
// plus a multiple of that one. So no d is ever stored, and the way back is as short as the points
// are few.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace laggard {

struct NaturalPlan {
  /// For knot i: δ = (y_{i+1} - y_i) · per_gap, d = δ - carry, then carry = δ + ahead · d, and
  /// weight · d goes to the sum of its stretch.
  struct Step {
    double per_gap, ahead, weight;
  };
  /// From a wanted knot up to the next: m = its sum + onward · the next stretch's m.
  struct Stretch {
    std::size_t first;
    double onward;
  };
  /// A point, from the values and the m at two neighbouring knots. Both start a stretch.
  struct Reading {
    std::size_t stretch;
    double left_value, right_value, left_m, right_m;
  };

  NaturalPlan(std::span<const double> knots, std::span<const double> points);

  /// For every knot but the last.
  std::vector<Step> steps;
  /// The first starts at knot 0, and the last at the last knot.
  std::vector<Stretch> stretches;
  std::vector<Reading> readings;
};

}  // namespace laggard
