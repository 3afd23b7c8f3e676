#include "numerics/combine.hpp"

#include <algorithm>

#include <hwy/aligned_allocator.h>

#include "core/parallel.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/combine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "numerics/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<double> d;
constexpr std::size_t tile_rows = 4;
constexpr std::size_t tile_vectors = 3;

/// Four outputs by three vectors: twelve independent sums keep both multiply-add units busy, and
/// fill the registers. The rows of `tile` are `stride` apart, and are added to unless `is_first`.
HWY_INLINE void multiply_tile(const double* const* weights, const double* panel, std::size_t depth,
                              bool is_first, double* tile, std::size_t stride) {
  const std::size_t lanes = hn::Lanes(d);
  auto a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
  auto c0 = a0, c1 = a0, c2 = a0, c3 = a0;
  for (std::size_t j = 0; j < depth; ++j, panel += tile_vectors * lanes) {
    const auto a = hn::LoadU(d, panel);
    const auto b = hn::LoadU(d, panel + lanes);
    const auto c = hn::LoadU(d, panel + 2 * lanes);
    const auto add_row = [&](std::size_t i, auto& sum_a, auto& sum_b, auto& sum_c) HWY_ATTR {
      const auto weight = hn::Set(d, weights[i][j]);
      sum_a = hn::MulAdd(weight, a, sum_a);
      sum_b = hn::MulAdd(weight, b, sum_b);
      sum_c = hn::MulAdd(weight, c, sum_c);
    };
    add_row(0, a0, b0, c0);
    add_row(1, a1, b1, c1);
    add_row(2, a2, b2, c2);
    add_row(3, a3, b3, c3);
  }
  const auto store = [&](std::size_t i, auto... sums) HWY_ATTR {
    double* to = tile + i * stride;
    ((hn::StoreU(is_first ? sums : hn::Add(sums, hn::LoadU(d, to)), d, to), to += lanes), ...);
  };
  store(0, a0, b0, c0);
  store(1, a1, b1, c1);
  store(2, a2, b2, c2);
  store(3, a3, b3, c3);
}

HWY_INLINE void copy(const double* from, std::size_t count, double* to) {
  for_each_vector(count, [=](auto tag, std::size_t c)
                             HWY_ATTR { hn::StoreU(hn::LoadU(tag, from + c), tag, to + c); });
}

void blend_rows(Addend a, Addend b, std::size_t count, double* to) {
  for_each_vector(count, [=](auto tag, std::size_t c) HWY_ATTR {
    const auto part = hn::Mul(hn::Set(tag, a.factor), hn::LoadU(tag, a.row + c));
    hn::StoreU(hn::MulAdd(hn::Set(tag, b.factor), hn::LoadU(tag, b.row + c), part), tag, to + c);
  });
}

/// Deals a row, plus its addend, out to panels that are `stride` apart: a strip to each.
HWY_INLINE void pack(const double* row, Addend addend, std::size_t count, double* to,
                     std::size_t stride) {
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t strip = tile_vectors * lanes;
  const auto factor = hn::Set(d, addend.factor);
  std::size_t c = 0;
  for (; c + strip <= count; c += strip, to += stride) {
    for (std::size_t i = 0; i < strip; i += lanes) {
      hn::StoreU(hn::MulAdd(factor, hn::LoadU(d, addend.row + c + i), hn::LoadU(d, row + c + i)), d,
                 to + i);
    }
  }
  if (c < count) blend_rows({row + c, 1}, {addend.row + c, addend.factor}, count - c, to);
}

/// `addends` may be null. `out` is at the first column, and its rows are `stride` apart.
void combine_columns(MatrixView weights, const Rows& rows, const Addend* addends, std::size_t first,
                     std::size_t count, double* out, std::size_t stride) {
  // So many rows at a time are packed into a panel for each strip of columns. The rows are then
  // read in long runs, and the panels stay in cache for all the outputs.
  const std::size_t most_depth = std::min<std::size_t>(rows.size(), 128);
  const std::size_t strip = tile_vectors * hn::Lanes(d);
  const std::size_t strips = (count + strip - 1) / strip;
  const auto scratch = hwy::AllocateAligned<double>((strips * most_depth + tile_rows) * strip);
  double* const edge = scratch.get() + strips * most_depth * strip;
  std::fill(edge - most_depth * strip, edge + tile_rows * strip, 0);

  for (std::size_t row = 0; row < rows.size(); row += most_depth) {
    const std::size_t depth = std::min(most_depth, rows.size() - row);
    const auto panel = [&](std::size_t column) { return scratch.get() + column * most_depth; };
    for (std::size_t j = 0; j < depth; ++j) {
      const double* const from = rows.starts[row + j] + first;
      const Addend addend = addends == nullptr
                                ? Addend{from, 0}
                                : Addend{addends[row + j].row + first, addends[row + j].factor};
      pack(from, addend, count, panel(0) + j * strip, most_depth * strip);
    }

    for (std::size_t top = 0; top < weights.rows(); top += tile_rows) {
      const std::size_t height = std::min(tile_rows, weights.rows() - top);
      const double* tile_weights[tile_rows];
      for (std::size_t i = 0; i < tile_rows; ++i) {
        tile_weights[i] = weights.row(top + std::min(i, height - 1)).data() + row;
      }
      for (std::size_t c = 0; c < count; c += strip) {
        double* const corner = out + top * stride + c;
        const std::size_t used = std::min(strip, count - c);
        // A tile that hangs over the edge of the output goes by way of a whole one.
        const bool is_whole = height == tile_rows && used == strip;
        for (std::size_t i = 0; !is_whole && row > 0 && i < height; ++i) {
          copy(corner + i * stride, used, edge + i * strip);
        }
        multiply_tile(tile_weights, panel(c), depth, row == 0, is_whole ? corner : edge,
                      is_whole ? stride : strip);
        for (std::size_t i = 0; !is_whole && i < height; ++i) {
          copy(edge + i * strip, used, corner + i * stride);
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
HWY_EXPORT(blend_rows);

void blend(Addend a, Addend b, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(blend_rows)(a, b, out.size(), out.data());
}

void combine(MatrixView weights, const Rows& rows, std::span<double> out) {
  if (rows.size() == 0) return void(std::ranges::fill(out.first(weights.rows() * rows.width), 0));
  for_each_block(rows.width, combine_block_width, weights.values().size() * rows.width,
                 [&](std::size_t first, std::size_t count) {
                   HWY_DYNAMIC_DISPATCH(combine_columns)
                   (weights, rows, nullptr, first, count, out.data() + first, rows.width);
                 });
}

void combine_block(MatrixView weights, const Rows& rows, const Addends& addends, std::size_t first,
                   Matrix& out) {
  HWY_DYNAMIC_DISPATCH(combine_columns)
  (weights, rows, addends.data(), first, out.cols(), out.values().data(), out.cols());
}

Matrix combine(MatrixView weights, const Rows& rows) {
  Matrix out = Matrix::uninitialized(weights.rows(), rows.width);
  combine(weights, rows, out.values());
  return out;
}

}  // namespace laggard
#endif
