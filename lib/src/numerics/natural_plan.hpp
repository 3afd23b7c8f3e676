// The precomputed part of a natural interpolating spline. It depends only on the knots and the
// evaluation points, and not on the values.
//
// With h_i the gap after knot i, δ_i the slope across it and m_i a sixth of the second derivative,
//
//     h_{i-1} m_{i-1} + 2 (h_{i-1} + h_i) m_i + h_i m_{i+1} = δ_i - δ_{i-1},
//
// and m is 0 at both ends. Forward elimination turns the right-hand sides into d_i. Evaluation
// needs m only at the knots next to a point, and those knots divide the rest into segments. The m
// at the start of a segment is a weighted sum of the segment's d, plus a multiple of the m at the
// start of the next segment. So no d is stored, and back substitution takes only one step per
// segment.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace laggard {

struct NaturalSplinePlan {
  /// One step of forward elimination, for knot i: δ = (y_{i+1} - y_i) · per_gap, d = δ - carry, and
  /// then carry = δ + ahead · d. The segment's sum grows by weight · d.
  struct Step {
    double per_gap, ahead, weight;
  };
  /// The knots from `first` up to the next knot whose m is needed. The m at `first` is the
  /// segment's sum + onward · the next segment's m.
  struct Segment {
    std::size_t first;
    double onward;
  };
  /// The weights that give the spline at one point from the values and the m at two neighbouring
  /// knots. Each of the two knots starts a segment.
  struct PointWeights {
    std::size_t segment;
    double left_value, right_value, left_m, right_m;
  };

  NaturalSplinePlan(std::span<const double> knots, std::span<const double> points);

  /// One step for every knot except the last.
  std::vector<Step> steps;
  /// The first segment starts at knot 0, and the last segment starts at the last knot.
  std::vector<Segment> segments;
  std::vector<PointWeights> point_weights;
};

}  // namespace laggard
