#include "numerics/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <laggard/core/random.hpp>

namespace laggard {

Sketch::Sketch(const Rows& rows) : values(rows.size(), std::min<std::size_t>(rows.width, 16)) {
  const std::size_t width = values.cols();
  RandomStream random(0, Purpose::sketch);
  std::vector<double> signs(rows.width);
  for (double& sign : signs) sign = random.bits() >> 63 == 0 ? 1 : -1;

  const double* const first = rows.starts.front();
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const std::span<double> folded = values.row(i);
    for (std::size_t start = 0; start < rows.width; start += width) {
      for (std::size_t c = start; c < std::min(start + width, rows.width); ++c) {
        folded[c - start] += signs[c] * (rows.starts[i][c] - first[c]);
      }
    }
    for (const double value : folded) unit = std::max(unit, std::abs(value));
  }
  if (unit == 0) return;
  for (double& value : values.values()) value /= unit;
  unit *= std::sqrt(static_cast<double>(width) / static_cast<double>(rows.width));
}

}  // namespace laggard
