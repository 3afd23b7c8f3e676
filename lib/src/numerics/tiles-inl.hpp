// Building blocks of a tiled matrix product, for kernels that Highway compiles once for each
// instruction set.
#if defined(LAGGARD_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAGGARD_TILES_INL
#undef LAGGARD_TILES_INL
#else
#define LAGGARD_TILES_INL
#endif

#include <algorithm>
#include <cstddef>

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include <laggard/core/matrix.hpp>

#include "numerics/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A tile of the output is four rows by a strip of three vectors: twelve independent sums keep both
/// multiply-add units busy, and fill the registers.
constexpr std::size_t tile_rows = 4;
constexpr std::size_t longest_strip = 3 * HWY_MAX_BYTES / sizeof(double);
HWY_INLINE std::size_t strip_width() { return 3 * hn::Lanes(hn::ScalableTag<double>()); }

template <class Tag>
HWY_INLINE void store_or_add(hn::Vec<Tag> values, Tag d, double* to, bool adds) {
  hn::StoreU(adds ? hn::Add(values, hn::LoadU(d, to)) : values, d, to);
}

/// Rows of the right-hand matrix, repacked into one contiguous panel per strip of columns. The
/// source rows are read sequentially, and the panels stay in cache while all the outputs are
/// computed.
class Panels {
 public:
  Panels(std::size_t depth, std::size_t columns)
      : depth_(depth),
        columns_(columns),
        values_(hwy::AllocateAligned<double>((columns + strip_width()) * depth)) {
    // The last strip may extend past the last column, so it is padded with zeros.
    std::fill_n(panel(columns - columns % strip_width()), strip_width() * depth, 0);
  }

  /// Sets row `j` to the vectors that `load(tag, column)` gives.
  template <class Load>
  HWY_INLINE void pack(std::size_t j, const Load load) {
    constexpr hn::ScalableTag<double> d;
    const std::size_t strip = strip_width();
    const std::size_t whole = columns_ - columns_ % strip;
    const std::size_t stride = depth_ * strip;
    double* to = values_.get() + j * strip;
    for (std::size_t first = 0; first < whole; first += strip, to += stride) {
      for (std::size_t c = 0; c < strip; c += hn::Lanes(d))
        hn::StoreU(load(d, first + c), d, to + c);
    }
    for_each_vector(columns_ - whole, [=](auto tag, std::size_t c) HWY_ATTR {
      hn::StoreU(load(tag, whole + c), tag, to + c);
    });
  }

  /// Multiplies a tile of `weights` by the first `depth` rows of the strip at `column`. The result
  /// is written to `tile`, whose rows are `stride` apart, or added to it if `adds` is set.
  HWY_INLINE void multiply(const double* const* weights, std::size_t depth, std::size_t column,
                           double* tile, std::size_t stride, bool adds = false) const {
    constexpr hn::ScalableTag<double> d;
    const std::size_t lanes = hn::Lanes(d);
    auto a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
    auto c0 = a0, c1 = a0, c2 = a0, c3 = a0;
    const double* row = panel(column);
    for (std::size_t j = 0; j < depth; ++j, row += strip_width()) {
      const auto a = hn::LoadU(d, row);
      const auto b = hn::LoadU(d, row + lanes);
      const auto c = hn::LoadU(d, row + 2 * lanes);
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
      ((store_or_add(sums, d, to, adds), to += lanes), ...);
    };
    store(0, a0, b0, c0);
    store(1, a1, b1, c1);
    store(2, a2, b2, c2);
    store(3, a3, b3, c3);
  }

 private:
  [[nodiscard]] double* panel(std::size_t column) const { return values_.get() + column * depth_; }

  std::size_t depth_;
  std::size_t columns_;
  hwy::AlignedFreeUniquePtr<double[]> values_;
};

/// Pointers to the rows of weights for the tile that starts at row `top` and at `column`. If the
/// tile extends past the matrix, the last row is repeated.
struct TileWeights {
  TileWeights(MatrixView weights, std::size_t top, std::size_t column)
      : height(std::min(tile_rows, weights.rows() - top)) {
    for (std::size_t i = 0; i < tile_rows; ++i) {
      rows[i] = weights.row(top + std::min(i, height - 1)).data() + column;
    }
  }

  std::size_t height;
  const double* rows[tile_rows];
};

}  // namespace laggard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
