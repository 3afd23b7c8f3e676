#include "support/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/purpose.hpp"

laggard::Matrix random_matrix(std::size_t rows, std::size_t cols, std::uint64_t seed) {
  laggard::RandomStream random(seed, laggard::Purpose::inputs);
  laggard::Matrix matrix(rows, cols);
  for (double& value : matrix.values()) value = random.normal();
  return matrix;
}

double distance(laggard::MatrixView a, laggard::MatrixView b) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (a.rows() != b.rows() || a.cols() != b.cols()) return infinity;
  double largest = 0;
  for (std::size_t i = 0; i < a.values().size(); ++i) {
    const double difference = std::abs(a.values()[i] - b.values()[i]);
    largest = std::max(largest, std::isnan(difference) ? infinity : difference);
  }
  return largest;
}
