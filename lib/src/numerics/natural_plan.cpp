#include "numerics/natural_plan.hpp"

#include <algorithm>
#include <cmath>

namespace laggard {
namespace {

/// For each point, the index of the left knot of its interval. A point outside the knots gets the
/// nearest interval.
std::vector<std::size_t> gaps_of(std::span<const double> knots, std::span<const double> points) {
  std::vector<std::size_t> gaps(points.size());
  std::size_t left = 0;
  for (std::size_t k = 0; k < points.size(); ++k) {
    // The points are nearly always sorted, so a linear scan is faster than a binary search.
    while (left > 0 && knots[left] > points[k]) --left;
    while (left + 2 < knots.size() && knots[left + 1] <= points[k]) ++left;
    gaps[k] = left;
  }
  return gaps;
}

NaturalSplinePlan::PointWeights point_weights_at(std::size_t segment, double left, double right,
                                                 double point) {
  const double h = right - left;
  const double t = (point - left) / h;
  const double s = 1 - t;
  // Outside the knots the spline is linear, and m is 0 at the end knot.
  if (t < 0) return {segment, s, t, 0, -h * h * t};
  if (s < 0) return {segment, s, t, -h * h * s, 0};
  return {segment, s, t, -h * h * s * t * (1 + s), -h * h * s * t * (1 + t)};
}

}  // namespace

NaturalSplinePlan::NaturalSplinePlan(std::span<const double> knots, std::span<const double> points)
    : steps(knots.size() - 1) {
  const std::vector<std::size_t> gaps = gaps_of(knots, points);
  // At first this flags the knots that start a segment. The loop below replaces each flag with the
  // segment's index.
  std::vector<unsigned> segment_at(knots.size());
  for (const std::size_t left : gaps) segment_at[left] = segment_at[left + 1] = 1;
  segment_at.front() = 1;

  segments.reserve(std::min(knots.size(), 2 * points.size() + 2));
  double h_before = 0;
  // Knot 0 has no equation, which is equivalent to an infinite pivot.
  double pivot = HUGE_VAL;
  double reach = 1;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (segment_at[i] != 0) {
      if (i > 0) segments.back().onward = reach;
      segment_at[i] = static_cast<unsigned>(segments.size());
      segments.push_back({i, 0});
      reach = 1;
    }
    const double h = knots[i + 1] - knots[i];
    // Each pivot depends on the previous one, which limits the loop's speed. So this recurrence has
    // only one division and one subtraction on its critical path.
    if (i > 0) pivot = 2 * (h_before + h) - h_before * h_before / pivot;
    const double per_pivot = 1 / pivot;
    const double ahead = h * per_pivot;
    steps[i] = {1 / h, ahead, reach * per_pivot};
    // `reach` at least halves at each knot. Flush it to 0 before it becomes subnormal, which is
    // slow.
    reach = std::abs(reach) > 1e-100 ? -ahead * reach : 0;
    h_before = h;
  }
  segments.push_back({steps.size(), 0});

  point_weights.reserve(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::size_t left = gaps[k];
    point_weights.push_back(
        point_weights_at(segment_at[left], knots[left], knots[left + 1], points[k]));
  }
}

}  // namespace laggard
