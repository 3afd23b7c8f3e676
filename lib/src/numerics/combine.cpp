#include "numerics/combine.hpp"

#include <algorithm>
#include <vector>

#include "core/parallel.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/combine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<double> d;
constexpr std::size_t tile_rows = 4;

/// Four outputs by two vectors: eight independent sums keep both multiply-add units busy.
HWY_INLINE void multiply_tile(const double* const* weights, const double* panel, std::size_t depth,
                              double* tile) {
  const std::size_t lanes = hn::Lanes(d);
  auto a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
  for (std::size_t j = 0; j < depth; ++j, panel += 2 * lanes) {
    const auto a = hn::LoadU(d, panel);
    const auto b = hn::LoadU(d, panel + lanes);
    const auto add = [&](std::size_t i, auto& sum_a, auto& sum_b) HWY_ATTR {
      const auto weight = hn::Set(d, weights[i][j]);
      sum_a = hn::MulAdd(weight, a, sum_a);
      sum_b = hn::MulAdd(weight, b, sum_b);
    };
    add(0, a0, b0);
    add(1, a1, b1);
    add(2, a2, b2);
    add(3, a3, b3);
  }
  const auto store = [&](std::size_t i, auto sum_a, auto sum_b) HWY_ATTR {
    hn::StoreU(sum_a, d, tile + 2 * i * lanes);
    hn::StoreU(sum_b, d, tile + (2 * i + 1) * lanes);
  };
  store(0, a0, b0);
  store(1, a1, b1);
  store(2, a2, b2);
  store(3, a3, b3);
}

/// Copies up to two vectors.
HWY_INLINE void copy_strip(const double* from, std::size_t count, double* to) {
  const std::size_t lanes = hn::Lanes(d);
  if (count < 2 * lanes) {
    std::copy_n(from, count, to);
    return;
  }
  hn::StoreU(hn::LoadU(d, from), d, to);
  hn::StoreU(hn::LoadU(d, from + lanes), d, to + lanes);
}

void combine_columns(MatrixView weights, const Rows& rows, std::size_t first, std::size_t count,
                     double* out) {
  // A strip of every row is packed into one panel, which then stays in cache for all the outputs.
  const std::size_t strip = 2 * hn::Lanes(d);
  std::vector<double> scratch((rows.size() + tile_rows) * strip);
  double* const tile = scratch.data();
  double* const panel = tile + tile_rows * strip;

  for (std::size_t column = first; column < first + count; column += strip) {
    const std::size_t used = std::min(strip, first + count - column);
    for (std::size_t j = 0; j < rows.size(); ++j) {
      copy_strip(rows.starts[j] + column, used, panel + j * strip);
    }
    for (std::size_t top = 0; top < weights.rows(); top += tile_rows) {
      const std::size_t height = std::min(tile_rows, weights.rows() - top);
      const double* tile_weights[tile_rows];
      for (std::size_t i = 0; i < tile_rows; ++i) {
        tile_weights[i] = weights.row(top + std::min(i, height - 1)).data();
      }
      multiply_tile(tile_weights, panel, rows.size(), tile);
      for (std::size_t i = 0; i < height; ++i) {
        copy_strip(tile + i * strip, used, out + (top + i) * rows.width + column);
      }
    }
  }
}

}  // namespace
}  // namespace laggard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laggard {

HWY_EXPORT(combine_columns);

void combine(MatrixView weights, const Rows& rows, std::span<double> out) {
  constexpr std::size_t columns_per_block = 256;
  for_each_block(rows.width, columns_per_block, weights.values().size() * rows.width,
                 [&](std::size_t first, std::size_t count) {
                   HWY_DYNAMIC_DISPATCH(combine_columns)(weights, rows, first, count, out.data());
                 });
}

Matrix combine(MatrixView weights, const Rows& rows) {
  Matrix out = Matrix::uninitialized(weights.rows(), rows.width);
  combine(weights, rows, out.values());
  return out;
}

}  // namespace laggard
#endif
