#include <algorithm>

#include "numerics/compact_rows.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/compact_rows_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
constexpr Doubles d;
/// Rows are processed four at a time, so that they share each load of the vector and each store of
/// the sum.
constexpr std::size_t tile_rows = 4;

HWY_INLINE auto widen(const double* from) { return hn::LoadU(d, from); }

HWY_INLINE auto widen(const float* from) {
  return hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, Doubles>(), from));
}

HWY_INLINE auto widen(const std::uint8_t* from) {
  const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, Doubles>(), from);
  return hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<std::int32_t, Doubles>(), bytes));
}

/// Four rows, starting at `first`. If fewer than four are left, the last row is repeated.
template <class Element>
struct Tile {
  Tile(const Element* first, std::size_t cols, std::size_t left)
      : height(std::min(tile_rows, left)) {
    for (std::size_t i = 0; i < tile_rows; ++i) rows[i] = first + std::min(i, height - 1) * cols;
  }

  std::size_t height;
  const Element* rows[tile_rows];
};

template <class Element>
void multiply_rows(const Element* rows, std::size_t count, std::size_t cols, const double* vector,
                   double* products) {
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t whole = cols - cols % lanes;
  for (std::size_t top = 0; top < count; top += tile_rows) {
    const Tile<Element> tile(rows + top * cols, cols, count - top);
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0;
    for (std::size_t j = 0; j < whole; j += lanes) {
      const auto x = hn::LoadU(d, vector + j);
      s0 = hn::MulAdd(widen(tile.rows[0] + j), x, s0);
      s1 = hn::MulAdd(widen(tile.rows[1] + j), x, s1);
      s2 = hn::MulAdd(widen(tile.rows[2] + j), x, s2);
      s3 = hn::MulAdd(widen(tile.rows[3] + j), x, s3);
    }
    const auto total = [](auto sum) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(d, sum)); };
    double totals[tile_rows] = {total(s0), total(s1), total(s2), total(s3)};
    for (std::size_t i = 0; i < tile.height; ++i) {
      for (std::size_t j = whole; j < cols; ++j) totals[i] += tile.rows[i][j] * vector[j];
      products[top + i] = totals[i];
    }
  }
}

template <class Element>
void accumulate_rows(const Element* rows, std::size_t count, std::size_t cols,
                     const double* factors, double* sum) {
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t whole = cols - cols % lanes;
  for (std::size_t top = 0; top < count; top += tile_rows) {
    const Tile<Element> tile(rows + top * cols, cols, count - top);
    const auto factor = [&](std::size_t i) HWY_ATTR {
      return hn::Set(d, i < tile.height ? factors[top + i] : 0.0);
    };
    const auto f0 = factor(0), f1 = factor(1), f2 = factor(2), f3 = factor(3);
    for (std::size_t j = 0; j < whole; j += lanes) {
      auto s = hn::LoadU(d, sum + j);
      s = hn::MulAdd(widen(tile.rows[0] + j), f0, s);
      s = hn::MulAdd(widen(tile.rows[1] + j), f1, s);
      s = hn::MulAdd(widen(tile.rows[2] + j), f2, s);
      s = hn::MulAdd(widen(tile.rows[3] + j), f3, s);
      hn::StoreU(s, d, sum + j);
    }
    for (std::size_t i = 0; i < tile.height; ++i) {
      for (std::size_t j = whole; j < cols; ++j) sum[j] += tile.rows[i][j] * factors[top + i];
    }
  }
}

// Highway cannot dispatch templates, so these two functions select the element type themselves.

void multiply_stored(const CompactRows::Storage& storage, std::size_t first, std::size_t count,
                     std::size_t cols, const double* vector, double* products) {
  std::visit(
      [&](const auto& values) {
        multiply_rows(values.data() + first * cols, count, cols, vector, products);
      },
      storage);
}

void accumulate_stored(const CompactRows::Storage& storage, std::size_t first, std::size_t count,
                       std::size_t cols, const double* factors, double* sum) {
  std::visit(
      [&](const auto& values) {
        accumulate_rows(values.data() + first * cols, count, cols, factors, sum);
      },
      storage);
}

}  // namespace
}  // namespace laggard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laggard {

HWY_EXPORT(multiply_stored);
HWY_EXPORT(accumulate_stored);

void CompactRows::multiply(std::size_t first, std::span<const double> vector,
                           std::span<double> products) const {
  const auto kernel = HWY_DYNAMIC_DISPATCH(multiply_stored);
  kernel(values_, first, products.size(), cols_, vector.data(), products.data());
}

void CompactRows::accumulate(std::size_t first, std::span<const double> factors,
                             std::span<double> sum) const {
  const auto kernel = HWY_DYNAMIC_DISPATCH(accumulate_stored);
  kernel(values_, first, factors.size(), cols_, factors.data(), sum.data());
}

}  // namespace laggard
#endif
