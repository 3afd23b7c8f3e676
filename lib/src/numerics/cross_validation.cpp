#include "numerics/cross_validation.hpp"

#include <cmath>

#include "numerics/cubic_spline.hpp"
#include "numerics/geometry.hpp"
#include "numerics/sketch.hpp"
#include "numerics/spline_factors.hpp"

namespace laggard {

double cross_validated_lambda(std::span<const double> knots, const Rows& values) {
  if (knots.size() < 4) return 0;
  const Sketch sketch(values);
  const auto n = static_cast<double>(knots.size());

  // Lower λ from a fit that is nearly a straight line. Stop when the fit nearly interpolates,
  // because rounding errors then dominate the score.
  double best_lambda = 0;
  double best_score = HUGE_VAL;
  bool still_falling = true;
  for (int half_decades = 2; half_decades > -100; --half_decades) {
    const double lambda = std::pow(10.0, half_decades / 2.0);
    const double freedom = n - spline_trace(knots, lambda);
    if (freedom < n / 20) break;
    const Matrix fit = cubic_spline(knots, sketch.values, lambda, knots);
    const double score =
        squared_distance(fit.values(), sketch.values.values()) / (freedom * freedom);
    still_falling = score < best_score;
    if (!still_falling) continue;
    best_score = score;
    best_lambda = lambda;
  }
  return still_falling ? 0 : best_lambda;
}

}  // namespace laggard
