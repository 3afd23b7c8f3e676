#include "numerics/nodes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace laggard {
namespace {

/// The points (2i + 1 - count) / denominator. Each is a single division of exact integers, so equal
/// fractions give bitwise equal results.
std::vector<double> symmetric_fractions(std::size_t count, std::size_t denominator) {
  std::vector<double> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    points[i] = (static_cast<double>(2 * i + 1) - static_cast<double>(count)) /
                static_cast<double>(denominator);
  }
  return points;
}

}  // namespace

std::vector<double> cell_centres(std::size_t count) { return symmetric_fractions(count, count); }

std::vector<double> equispaced(std::size_t count) {
  return symmetric_fractions(count, std::max<std::size_t>(count, 2) - 1);
}

std::vector<double> to_chebyshev(std::vector<double> points) {
  for (double& point : points) point = std::sin(std::numbers::pi / 2 * point);
  return points;
}

}  // namespace laggard
