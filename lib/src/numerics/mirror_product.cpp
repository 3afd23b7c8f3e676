#include "numerics/mirror_product.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "numerics/combine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/mirror_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "numerics/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

/// Sets row `j` to a + `factor` b.
HWY_INLINE void pack_sum(const double* a, const double* b, double factor, std::size_t j,
                         Panels& panels) {
  panels.pack(j, [=](auto d, std::size_t c) HWY_ATTR {
    return hn::MulAdd(hn::Set(d, factor), hn::LoadU(d, b + c), hn::LoadU(d, a + c));
  });
}

/// Writes or adds `scale` (E + `sign` O).
HWY_INLINE void join(const double* even, const double* odd, double sign, double scale,
                     std::size_t count, double* to, bool adds) {
  for_each_vector(count, [=](auto d, std::size_t c) HWY_ATTR {
    const auto sum = hn::MulAdd(hn::Set(d, sign), hn::LoadU(d, odd + c), hn::LoadU(d, even + c));
    store_or_add(hn::Mul(hn::Set(d, scale), sum), d, to + c, adds);
  });
}

void mirror_columns(const MirrorProduct& product, std::size_t first, std::size_t count,
                    Matrix& out) {
  const auto& [pairs, even, odd, scales] = product;
  const std::size_t most_depth = std::min<std::size_t>(pairs.size(), 64);
  const std::size_t strip = strip_width();
  Panels sums(most_depth, count);
  Panels differences(most_depth, count);
  // Buffers for one row of tiles of E and of O, so that they are combined while still in the L1
  // cache.
  const std::size_t stride = count + strip;
  Matrix halves = Matrix::uninitialized(2, tile_rows * stride);
  double* const e = halves.row(0).data();
  double* const o = halves.row(1).data();

  for (std::size_t row = 0; row < pairs.size(); row += most_depth) {
    const std::size_t depth = std::min(most_depth, pairs.size() - row);
    for (std::size_t j = 0; j < depth; ++j) {
      const auto [a, b, factor] = pairs[row + j];
      pack_sum(a + first, b + first, factor, j, sums);
      pack_sum(a + first, b + first, -factor, j, differences);
    }

    for (std::size_t top = 0; top < even.rows(); top += tile_rows) {
      const TileWeights even_tile(even, top, row);
      const TileWeights odd_tile(odd, top, row);
      for (std::size_t column = 0; column < count; column += strip) {
        sums.multiply(even_tile.rows, depth, column, e + column, stride);
        differences.multiply(odd_tile.rows, depth, column, o + column, stride);
      }
      for (std::size_t i = 0; i < even_tile.height; ++i) {
        const std::size_t low = top + i;
        const std::size_t high = out.rows() - 1 - low;
        join(e + i * stride, o + i * stride, 1, scales(low, 0), count, &out(high, first), row > 0);
        if (low == high) break;
        join(e + i * stride, o + i * stride, -1, scales(low, 1), count, &out(low, first), row > 0);
      }
    }
  }
}

}  // namespace
}  // namespace laggard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laggard {

HWY_EXPORT(mirror_columns);

void MirrorProduct::write_to(Matrix& out) const {
  for_each_block(out.cols(), combine_block_width, pairs.size() * out.values().size(),
                 [&](std::size_t first, std::size_t count) {
                   HWY_DYNAMIC_DISPATCH(mirror_columns)(*this, first, count, out);
                 });
}

}  // namespace laggard
#endif
