#include "codes/curve_error.hpp"

#include <algorithm>
#include <cmath>

#include "codes/estimates.hpp"
#include "core/parallel.hpp"
#include "numerics/geometry.hpp"
#include "numerics/sketch.hpp"

namespace laggard {
namespace {

/// The first knot to the right of `point`.
std::size_t right_of(std::span<const double> knots, double point) {
  return std::ranges::upper_bound(knots, point) - knots.begin();
}

/// The product of the distances from `point` to the knots on either side of it. For a point outside
/// the knots, the two nearest knots are used.
double gap_at(std::span<const double> knots, std::size_t right, double point) {
  right = std::clamp<std::size_t>(right, 1, knots.size() - 1);
  return std::abs((point - knots[right - 1]) * (point - knots[right]));
}

/// The result of predicting one held-out knot: its gap (see gap_at) and the squared error.
struct HoldOutError {
  double gap;
  double error;
};

/// Fits the curve to the knots whose index is `offset` modulo `stride`, and predicts the knots
/// midway between them.
std::vector<HoldOutError> hold_out(const Curve& curve, std::span<const double> knots,
                                   const Rows& values, std::size_t stride, std::size_t offset) {
  std::vector<std::size_t> kept;
  std::vector<double> kept_knots;
  for (std::size_t i = offset; i < knots.size(); i += stride) {
    kept.push_back(i);
    kept_knots.push_back(knots[i]);
  }
  const std::size_t first_held = (offset + stride / 2) % stride;
  std::vector<double> held;
  for (std::size_t i = first_held; i < knots.size(); i += stride) held.push_back(knots[i]);

  const Matrix predicted = curve.fit(kept_knots, values.pick(kept), held);
  std::vector<HoldOutError> held_out_errors;
  held_out_errors.reserve(held.size());
  for (std::size_t j = 0; j < held.size(); ++j) {
    const std::span truth(values.starts[first_held + j * stride], values.width);
    // Kept and held-out knots alternate, so the next kept knot is number j or j + 1, depending on
    // which kind comes first.
    const std::size_t right = first_held > offset ? j + 1 : j;
    held_out_errors.push_back(
        {gap_at(kept_knots, right, held[j]),
         squared_distance(predicted.row(j), truth) / static_cast<double>(values.width)});
  }
  return held_out_errors;
}

/// The logarithms of the geometric means of the gaps and errors. Unlike arithmetic means, these are
/// not dominated by a few very large errors at the ends.
HoldOutError log_mean(const std::vector<HoldOutError>& held_out_errors) {
  constexpr double rounding = 1e-32;
  HoldOutError mean{0, 0};
  for (const HoldOutError& held_out : held_out_errors) {
    mean.gap += std::log(held_out.gap) / static_cast<double>(held_out_errors.size());
    mean.error += std::log(held_out.error + rounding) / static_cast<double>(held_out_errors.size());
  }
  return mean;
}

std::vector<double> cross_validate(const Curve& curve, std::span<const double> knots,
                                   const Rows& values, std::span<const double> points) {
  const Sketch sketch(values);
  if (Evidence(values, sketch, points.size()).is_flat())
    return std::vector(points.size(), unknown_error);
  const Rows rows(sketch.values);
  const std::vector<HoldOutError> evens = hold_out(curve, knots, rows, 2, 1);
  const std::vector<HoldOutError> odds = hold_out(curve, knots, rows, 2, 0);
  const HoldOutError near = log_mean(evens);
  const HoldOutError far = log_mean(hold_out(curve, knots, rows, 4, 1));
  const double growth = std::clamp((far.error - near.error) / (far.gap - near.gap),
                                   curve.interpolates ? 1.0 : 0.0, curve.order);

  const auto held_out_at = [&](std::size_t i) { return (i % 2 == 0 ? evens : odds)[i / 2]; };
  std::vector<double> powers(knots.size());
  for (std::size_t i = 0; i < knots.size(); ++i) powers[i] = std::pow(held_out_at(i).gap, growth);
  const auto error_per_power = [&](std::size_t first, std::size_t last) {
    double error = 0;
    double power = 0;
    for (std::size_t i = first; i < last; ++i) {
      error += held_out_at(i).error;
      power += powers[i];
    }
    return error / power;
  };
  const double overall = error_per_power(0, knots.size());

  constexpr std::size_t reach = 3;
  std::vector<double> errors(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::size_t right = right_of(knots, points[k]);
    const std::size_t first = std::max(right, reach) - reach;
    const std::size_t last = std::min(right + reach, knots.size());
    // The few nearby errors can all be small by chance, and a round with a tolerance would then
    // stop too early. So a low local estimate is averaged with the overall one.
    const double nearby = error_per_power(first, last);
    errors[k] = sketch.to_original(std::max(nearby, (nearby + overall) / 2) *
                                   std::pow(gap_at(knots, right, points[k]), growth));
  }
  return errors;
}

/// For a dense curve, predicting half of the knots takes quadratic time. With very many knots, each
/// group of neighbouring points is therefore cross-validated on a window of nearby knots.
std::vector<double> cross_validate_locally(const Curve& curve, std::span<const double> knots,
                                           const Rows& values, std::span<const double> points) {
  constexpr std::size_t stretch = 128, margin = 64, window = stretch + 2 * margin;
  std::vector<double> errors(points.size());
  const auto estimate_stretch = [&](std::size_t start, std::size_t count) {
    const auto points_up_to = [&](std::size_t knot) -> std::size_t {
      if (knot == knots.size()) return points.size();
      return knot == 0 ? 0 : right_of(points, knots[knot]);
    };
    const std::size_t begin = points_up_to(start);
    const auto inside = points.subspan(begin, points_up_to(start + count) - begin);
    if (inside.empty()) return;
    const std::size_t first = std::min(std::max(start, margin) - margin, knots.size() - window);
    std::ranges::copy(
        cross_validate(curve, knots.subspan(first, window), values.slice(first, window), inside),
        &errors[begin]);
  };
  for_each_block(knots.size(), stretch, knots.size() * window * values.width, estimate_stretch);
  return errors;
}

}  // namespace

std::vector<double> estimate_curve_errors(const Curve& curve, std::span<const double> knots,
                                          const Rows& values, std::span<const double> points) {
  if (knots.size() < fewest_replies_to_estimate) return std::vector(points.size(), unknown_error);
  if (curve.is_dense && knots.size() > 1024)
    return cross_validate_locally(curve, knots, values, points);
  return cross_validate(curve, knots, values, points);
}

}  // namespace laggard
