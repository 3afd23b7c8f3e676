#include "numerics/natural_plan.hpp"

#include <algorithm>
#include <cmath>

namespace laggard {
namespace {

/// The left knot of each point's gap, or of the end gap that it lies beyond.
std::vector<std::size_t> gaps_of(std::span<const double> knots, std::span<const double> points) {
  std::vector<std::size_t> gaps(points.size());
  std::size_t left = 0;
  for (std::size_t k = 0; k < points.size(); ++k) {
    // Points nearly always increase, and a walk then beats a search.
    while (left > 0 && knots[left] > points[k]) --left;
    while (left + 2 < knots.size() && knots[left + 1] <= points[k]) ++left;
    gaps[k] = left;
  }
  return gaps;
}

NaturalPlan::Reading reading_at(std::size_t stretch, double left, double right, double point) {
  const double h = right - left;
  const double t = (point - left) / h;
  const double s = 1 - t;
  // Beyond an end it is straight, and that end's m is 0.
  if (t < 0) return {stretch, s, t, 0, -h * h * t};
  if (s < 0) return {stretch, s, t, -h * h * s, 0};
  return {stretch, s, t, -h * h * s * t * (1 + s), -h * h * s * t * (1 + t)};
}

}  // namespace

NaturalPlan::NaturalPlan(std::span<const double> knots, std::span<const double> points)
    : steps(knots.size() - 1) {
  const std::vector<std::size_t> gaps = gaps_of(knots, points);
  // For each knot, first whether it starts a stretch, and then which.
  std::vector<unsigned> stretch_at(knots.size());
  for (const std::size_t left : gaps) stretch_at[left] = stretch_at[left + 1] = 1;
  stretch_at.front() = 1;

  stretches.reserve(std::min(knots.size(), 2 * points.size() + 2));
  double h_before = 0;
  // Knot 0 has no equation, which is to say an infinite pivot.
  double pivot = HUGE_VAL;
  double reach = 1;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (stretch_at[i] != 0) {
      if (i > 0) stretches.back().onward = reach;
      stretch_at[i] = static_cast<unsigned>(stretches.size());
      stretches.push_back({i, 0});
      reach = 1;
    }
    const double h = knots[i + 1] - knots[i];
    // All else waits for this chain, so it is kept to a division and a subtraction.
    if (i > 0) pivot = 2 * (h_before + h) - h_before * h_before / pivot;
    const double per_pivot = 1 / pivot;
    const double ahead = h * per_pivot;
    steps[i] = {1 / h, ahead, reach * per_pivot};
    // It at least halves with each knot, and would become a slow subnormal.
    reach = std::abs(reach) > 1e-100 ? -ahead * reach : 0;
    h_before = h;
  }
  stretches.push_back({steps.size(), 0});

  readings.reserve(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::size_t left = gaps[k];
    readings.push_back(reading_at(stretch_at[left], knots[left], knots[left + 1], points[k]));
  }
}

}  // namespace laggard
