#include "numerics/sketch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "core/purpose.hpp"

namespace laggard {
namespace {

constexpr std::size_t sketch_width = 16;

void fold(const double* row, const double* origin, std::span<const double> signs,
          std::span<double> folded) {
  // A loop of fixed length on a local array is vectorised, with the sums in registers.
  std::array<double, sketch_width> sums{};
  std::size_t c = 0;
  for (; c + sketch_width <= signs.size(); c += sketch_width) {
    for (std::size_t i = 0; i < sketch_width; ++i) {
      sums[i] += signs[c + i] * (row[c + i] - origin[c + i]);
    }
  }
  for (std::size_t i = 0; i < folded.size(); ++i, ++c) {
    folded[i] = sums[i] + (c < signs.size() ? signs[c] * (row[c] - origin[c]) : 0);
  }
}

}  // namespace

Sketch::Sketch(const Rows& rows)
    : values(Matrix::uninitialized(rows.size(), std::min(rows.width, sketch_width))) {
  RandomStream random(0, Purpose::sketch);
  std::vector<double> signs(rows.width);
  for (double& sign : signs) sign = random.bits() >> 63 == 0 ? 1 : -1;

  for_each_block(rows.size(), 32, rows.size() * rows.width,
                 [&](std::size_t first, std::size_t count) {
                   for (std::size_t i = first; i < first + count; ++i) {
                     fold(rows.starts[i], rows.starts.front(), signs, values.row(i));
                   }
                 });
  for (const double value : values.values()) unit = std::max(unit, std::abs(value));
  if (unit == 0) return;
  for (double& value : values.values()) value /= unit;
  unit *= std::sqrt(static_cast<double>(values.cols()) / static_cast<double>(rows.width));
}

}  // namespace laggard
