#include "numerics/column_scales.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "numerics/precision.hpp"

namespace laggard {
namespace {

void scale_difference(const double* row, std::span<const double> origin,
                      std::span<const double> factors, std::span<double> out) {
  // The terms are halved first, because their full difference might overflow. A point that is
  // further away than the limit is as unrelated as one at infinity, and keeps the squares finite.
  constexpr double limit = 1e100;
  for (std::size_t c = 0; c < out.size(); ++c) {
    const double difference = (row[c] / 2 - origin[c] / 2) * factors[c] * 2;
    out[c] = std::min(std::max(difference, -limit), limit);
  }
}

}  // namespace

ColumnScales ColumnScales::unit_ranges(const Rows& rows) {
  ColumnScales scales;
  scales.factors.reserve(rows.width);
  for (const auto [low, high] : column_ranges(rows)) {
    const double half_range = high / 2 - low / 2;
    const double negligible = std::max(4 * double_rounding * std::max(-low, high), 1e-300);
    scales.factors.push_back(half_range > negligible ? 0.5 / half_range : 0);
  }
  return scales;
}

std::size_t ColumnScales::used_columns() const {
  return factors.size() - std::ranges::count(factors, 0.0);
}

Matrix ColumnScales::apply(const Rows& rows, std::span<const double> origin) const {
  Matrix scaled = Matrix::uninitialized(rows.size(), rows.width);
  for (std::size_t i = 0; i < rows.size(); ++i)
    scale_difference(rows.starts[i], origin, factors, scaled.row(i));
  return scaled;
}

std::vector<std::size_t> ColumnScales::nearest(const Rows& rows, std::span<const double> target,
                                               std::size_t count) const {
  std::vector<std::size_t> chosen(rows.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (chosen.size() <= count) return chosen;

  std::vector<double> away(rows.size());
  std::vector<double> scaled(rows.width);
  for (const std::size_t i : chosen) {
    scale_difference(rows.starts[i], target, factors, scaled);
    away[i] = std::transform_reduce(scaled.begin(), scaled.end(), scaled.begin(), 0.0);
  }
  std::ranges::nth_element(chosen, chosen.begin() + static_cast<std::ptrdiff_t>(count), {},
                           [&](std::size_t i) { return std::pair(away[i], i); });
  chosen.resize(count);
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace laggard
