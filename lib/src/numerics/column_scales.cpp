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
  // The terms are halved first, because their full difference might overflow.
  for (std::size_t c = 0; c < out.size(); ++c) {
    const double difference = (row[c] / 2 - origin[c] / 2) * factors[c] * 2;
    out[c] = std::clamp(difference, -ColumnScales::farthest, ColumnScales::farthest);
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

ColumnScales ColumnScales::of_inputs(const Rows& rows) {
  ColumnScales scales = unit_ranges(rows);
  if (scales.used_columns() <= few_columns) return scales;

  const Matrix unit = scales.apply(rows);
  const auto count = static_cast<double>(rows.size());
  for (std::size_t c = 0; c < unit.cols(); ++c) {
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < unit.rows(); ++i) {
      sum += unit(i, c);
      squares += unit(i, c) * unit(i, c);
    }
    scales.factors[c] *= std::sqrt(std::max(squares - sum * sum / count, 0.0) / count);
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

Matrix ColumnScales::distances(const Rows& rows) const {
  Matrix distance(rows.size(), rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    squared_distances(rows, rows.row(i), distance.row(i).first(i));
    for (std::size_t j = 0; j < i; ++j) distance(j, i) = distance(i, j) = std::sqrt(distance(i, j));
  }
  return distance;
}

std::vector<std::size_t> ColumnScales::nearest(const Rows& rows, std::span<const double> target,
                                               std::size_t count) const {
  std::vector<std::size_t> chosen(rows.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (chosen.size() <= count) return chosen;

  std::vector<double> away(rows.size());
  squared_distances(rows, target, away);
  std::ranges::nth_element(chosen, chosen.begin() + static_cast<std::ptrdiff_t>(count), {},
                           [&](std::size_t i) { return std::pair(away[i], i); });
  chosen.resize(count);
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace laggard
