#include "numerics/combine.hpp"

#include <algorithm>

#include "core/parallel.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/combine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "numerics/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

/// Fills `count` columns of `out`, from `first` on.
void combine_columns(MatrixView weights, const Rows& rows, std::size_t first, std::size_t count,
                     double* out) {
  const std::size_t most_depth = std::min<std::size_t>(rows.size(), 128);
  const std::size_t strip = strip_width();
  Panels panels(most_depth, count);
  double edge[tile_rows * longest_strip];

  for (std::size_t row = 0; row < rows.size(); row += most_depth) {
    const std::size_t depth = std::min(most_depth, rows.size() - row);
    for (std::size_t j = 0; j < depth; ++j) {
      const double* const from = rows.starts[row + j] + first;
      panels.pack(j, [from](auto d, std::size_t c) HWY_ATTR { return hn::LoadU(d, from + c); });
    }

    for (std::size_t top = 0; top < weights.rows(); top += tile_rows) {
      const TileWeights tile(weights, top, row);
      for (std::size_t column = 0; column < count; column += strip) {
        double* const corner = out + top * rows.width + first + column;
        const std::size_t used = std::min(strip, count - column);
        if (tile.height == tile_rows && used == strip) {
          panels.multiply(tile.rows, depth, column, corner, rows.width, row > 0);
          continue;
        }
        // A partial tile at the edge of the output is computed in a full-size buffer, then copied.
        panels.multiply(tile.rows, depth, column, edge, strip);
        for (std::size_t i = 0; i < tile.height; ++i) {
          for_each_vector(used, [&](auto d, std::size_t c) HWY_ATTR {
            store_or_add(hn::LoadU(d, edge + i * strip + c), d, corner + i * rows.width + c,
                         row > 0);
          });
        }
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
  if (rows.size() == 0) return void(std::ranges::fill(out.first(weights.rows() * rows.width), 0));
  for_each_block(rows.width, combine_block_width, weights.values().size() * rows.width,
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
