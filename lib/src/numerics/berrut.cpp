#include "numerics/berrut.hpp"

#include <algorithm>
#include <vector>

#include "core/parallel.hpp"
#include "numerics/combine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/berrut.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Each knot's share in the value at `point`, which is no knot.
void barycentric_shares(const double* knots, const double* signs, std::size_t count, double point,
                        double* shares) {
  constexpr hn::ScalableTag<double> d;
  const std::size_t whole = count - count % hn::Lanes(d);

  auto sums = hn::Zero(d);
  for (std::size_t i = 0; i < whole; i += hn::Lanes(d)) {
    const auto distance = hn::Sub(hn::Set(d, point), hn::LoadU(d, knots + i));
    const auto share = hn::Div(hn::LoadU(d, signs + i), distance);
    hn::StoreU(share, d, shares + i);
    sums = hn::Add(sums, share);
  }
  double sum = hn::GetLane(hn::SumOfLanes(d, sums));
  for (std::size_t i = whole; i < count; ++i) sum += shares[i] = signs[i] / (point - knots[i]);

  const double scale = 1 / sum;
  for (std::size_t i = 0; i < whole; i += hn::Lanes(d)) {
    hn::StoreU(hn::Mul(hn::LoadU(d, shares + i), hn::Set(d, scale)), d, shares + i);
  }
  for (std::size_t i = whole; i < count; ++i) shares[i] *= scale;
}

}  // namespace
}  // namespace laggard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laggard {

HWY_EXPORT(barycentric_shares);

Matrix berrut(std::span<const double> knots, const Rows& values, std::span<const double> points) {
  std::vector<double> signs(knots.size());
  for (std::size_t i = 0; i < signs.size(); ++i) signs[i] = i % 2 == 0 ? 1 : -1;

  const auto fill_shares = [&](double point, std::span<double> shares) {
    const auto knot = std::ranges::lower_bound(knots, point);
    if (knot != knots.end() && *knot == point) {
      std::ranges::fill(shares, 0);
      shares[knot - knots.begin()] = 1;
    } else {
      HWY_DYNAMIC_DISPATCH(barycentric_shares)
      (knots.data(), signs.data(), knots.size(), point, shares.data());
    }
  };

  // The weights are made for a block of points at a time: all of them might not fit in memory.
  constexpr std::size_t weights_per_block = 1 << 17;
  const std::size_t block = std::max<std::size_t>(4, weights_per_block / knots.size());
  Matrix out = Matrix::uninitialized(points.size(), values.width);
  for_each_block(points.size(), block, knots.size() * out.values().size(),
                 [&](std::size_t first, std::size_t count) {
                   Matrix weights = Matrix::uninitialized(count, knots.size());
                   for (std::size_t i = 0; i < count; ++i) {
                     fill_shares(points[first + i], weights.row(i));
                   }
                   combine(weights, values, out.values().subspan(first * values.width));
                 });
  return out;
}

}  // namespace laggard
#endif
