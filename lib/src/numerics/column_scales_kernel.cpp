#include <algorithm>

#include "numerics/column_scales.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/column_scales_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The terms are halved first, because their full difference might overflow.
template <class Tag>
HWY_INLINE auto add_square(Tag d, const double* a, const double* b, const double* factors,
                           hn::Vec<Tag> sum) {
  const auto half = hn::Set(d, 0.5);
  const auto difference = hn::MulSub(hn::LoadU(d, a), half, hn::Mul(hn::LoadU(d, b), half));
  const auto scaled = hn::Mul(difference, hn::LoadU(d, factors));
  return hn::MulAdd(scaled, scaled, sum);
}

void scaled_squares(const double* const* rows, std::size_t count, std::size_t width,
                    const double* target, const double* factors, double* squares) {
  const hn::ScalableTag<double> wide;
  const hn::CappedTag<double, 1> single;
  for (std::size_t i = 0; i < count; ++i) {
    auto sums = hn::Zero(wide);
    auto rest = hn::Zero(single);
    std::size_t c = 0;
    for (; c + hn::Lanes(wide) <= width; c += hn::Lanes(wide))
      sums = add_square(wide, rows[i] + c, target + c, factors + c, sums);
    for (; c < width; ++c) rest = add_square(single, rows[i] + c, target + c, factors + c, rest);
    const double quarter = hn::GetLane(hn::SumOfLanes(wide, sums)) + hn::GetLane(rest);
    squares[i] = std::min(4 * quarter, ColumnScales::farthest * ColumnScales::farthest);
  }
}

}  // namespace
}  // namespace laggard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laggard {

HWY_EXPORT(scaled_squares);

void ColumnScales::squared_distances(const Rows& rows, std::span<const double> target,
                                     std::span<double> squares) const {
  const auto kernel = HWY_DYNAMIC_DISPATCH(scaled_squares);
  kernel(rows.starts.data(), squares.size(), rows.width, target.data(), factors.data(),
         squares.data());
}

}  // namespace laggard
#endif
