#include "numerics/cubic_spline.hpp"

#include <algorithm>
#include <vector>

#include "core/parallel.hpp"
#include "numerics/natural_spline.hpp"
#include "numerics/spline_factors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/cubic_spline.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "numerics/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A knot's state is `n` values followed by `n` slopes. The states of consecutive knots are
// contiguous.

HWY_INLINE void step_forward(SplineStep step, const double* data, std::size_t n, double* state) {
  for_each_vector(n, [=](auto d, std::size_t c) HWY_ATTR {
    const auto y = hn::LoadU(d, data + c);
    const auto slope = hn::LoadU(d, state + n + c);
    const auto predicted = hn::MulAdd(hn::Set(d, step.length), slope, hn::LoadU(d, state + c));
    const auto kept = hn::Mul(hn::Set(d, step.keep), predicted);
    hn::StoreU(hn::MulAdd(hn::Set(d, step.gain), y, kept), d, state + 2 * n + c);
    hn::StoreU(hn::MulAdd(hn::Set(d, step.slope_gain), hn::Sub(y, predicted), slope), d,
               state + 3 * n + c);
  });
}

HWY_INLINE void step_back(SplineStep step, std::size_t n, double* state) {
  for_each_vector(n, [=](auto d, std::size_t c) HWY_ATTR {
    const auto value = hn::LoadU(d, state + c);
    const auto slope = hn::LoadU(d, state + n + c);
    const auto next_slope = hn::LoadU(d, state + 3 * n + c);
    const auto rise = hn::Sub(hn::LoadU(d, state + 2 * n + c), value);
    const auto u = hn::NegMulAdd(hn::Set(d, step.length), next_slope, rise);
    const auto v = hn::Sub(next_slope, slope);
    const auto corrected = [&](const double* row, auto old) HWY_ATTR {
      return hn::MulAdd(hn::Set(d, row[0]), u, hn::MulAdd(hn::Set(d, row[1]), v, old));
    };
    hn::StoreU(corrected(step.back[0], value), d, state + c);
    hn::StoreU(corrected(step.back[1], slope), d, state + n + c);
  });
}

HWY_INLINE void evaluate(HermiteWeights at, const double* states, std::size_t n, double* out) {
  const double* const left = states + 2 * n * at.left;
  const double* const right = states + 2 * n * at.right;
  for_each_vector(n, [=](auto d, std::size_t c) HWY_ATTR {
    auto sum = hn::Mul(hn::Set(d, at.left_value), hn::LoadU(d, left + c));
    sum = hn::MulAdd(hn::Set(d, at.left_slope), hn::LoadU(d, left + n + c), sum);
    sum = hn::MulAdd(hn::Set(d, at.right_value), hn::LoadU(d, right + c), sum);
    sum = hn::MulAdd(hn::Set(d, at.right_slope), hn::LoadU(d, right + n + c), sum);
    hn::StoreU(sum, d, out + c);
  });
}

/// Fits and evaluates the `n` columns from `first` on.
void fit_columns(const std::vector<SplineStep>& steps, const Rows& values,
                 const std::vector<HermiteWeights>& points, std::size_t first, std::size_t n,
                 Matrix& out) {
  Matrix states = Matrix::uninitialized(values.size(), 2 * n);
  std::fill_n(std::copy_n(values.starts[0] + first, n, states.row(0).data()), n, 0);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    step_forward(steps[i], values.starts[i + 1] + first, n, states.row(i).data());
  }
  for (std::size_t i = steps.size(); i-- > 0;) step_back(steps[i], n, states.row(i).data());
  for (std::size_t k = 0; k < points.size(); ++k) {
    evaluate(points[k], states.values().data(), n, out.row(k).data() + first);
  }
}

}  // namespace
}  // namespace laggard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laggard {

HWY_EXPORT(fit_columns);

Matrix smoothing_spline(std::span<const double> knots, const Rows& values, double lambda,
                        std::span<const double> points) {
  const std::vector<SplineStep> steps = factor_spline(knots, lambda);
  std::vector<HermiteWeights> weights;
  weights.reserve(points.size());
  for (const double point : points) weights.push_back(hermite_weights(knots, point));

  // Process as many columns at a time as keep their states in the L2 cache, in whole cache lines.
  constexpr std::size_t line = 8;
  constexpr std::size_t cached_lines = 2048;
  const std::size_t block = line * std::clamp<std::size_t>(cached_lines / knots.size(), 2, 32);
  const std::size_t work = (10 * knots.size() + 4 * points.size()) * values.width;

  Matrix out = Matrix::uninitialized(points.size(), values.width);
  for_each_block(values.width, block, work, [&](std::size_t first, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(fit_columns)(steps, values, weights, first, count, out);
  });
  return out;
}

Matrix cubic_spline(std::span<const double> knots, const Rows& values, double lambda,
                    std::span<const double> points) {
  if (lambda == 0 && knots.size() >= 3) return natural_spline(knots, values, points);
  return smoothing_spline(knots, values, lambda, points);
}

}  // namespace laggard
#endif
