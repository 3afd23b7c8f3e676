// The gradient code as published by Ye and Abbe. Worker j has a number θ_j, and its coefficient for
// piece u of a subset is p_u(θ_j). Each polynomial p_u is zero at the θ of every worker that does
// not hold the subset.
#include <algorithm>
#include <cmath>
#include <utility>

#include "codes/gradient_design.hpp"
#include "core/require.hpp"
#include "numerics/combine.hpp"
#include "numerics/dense.hpp"

namespace laggard {
namespace {

/// The sequence 1, -1, 1.5, -1.5 and so on. If the number of workers is odd, the last one gets 0.
double theta(std::size_t worker, std::size_t workers) {
  if (workers % 2 == 1 && worker + 1 == workers) return 0;
  return (worker % 2 == 0 ? 1 : -1) * (1 + static_cast<double>(worker - worker % 2) / 4);
}

/// A row per worker: 1, θ, θ² and so on.
Matrix powers(std::size_t workers, std::size_t count) {
  Matrix matrix(workers, count, 1);
  for (std::size_t j = 0; j < workers; ++j) {
    for (std::size_t i = 1; i < count; ++i) matrix(j, i) = matrix(j, i - 1) * theta(j, workers);
  }
  return matrix;
}

/// A row of coefficients for each p_u, from the constant term up. Their last m columns are I.
Matrix polynomials(std::size_t workers, const std::vector<std::size_t>& holders, std::size_t m) {
  const std::size_t degree = workers - holders.size();
  std::vector<bool> holds(workers);
  for (const std::size_t j : holders) holds[j] = true;

  Matrix p(m, degree + m);
  p(0, 0) = 1;
  for (std::size_t j = 0; j < workers; ++j) {  // p_1 = Π (x - θ_j)
    if (holds[j]) continue;
    for (std::size_t i = degree; i > 0; --i) p(0, i) = p(0, i - 1) - theta(j, workers) * p(0, i);
    p(0, 0) *= -theta(j, workers);
  }
  for (std::size_t u = 1; u < m; ++u) {  // p_u = x p_{u-1} - c p_1
    const double c = degree > 0 ? p(u - 1, degree - 1) : 0;
    for (std::size_t i = 0; i < p.cols(); ++i)
      p(u, i) = (i > 0 ? p(u - 1, i - 1) : 0) - c * p(0, i);
  }
  return p;
}

/// The last m rows of the inverse of the Vandermonde matrix of the first `v.cols()` workers in
/// `arrived`.
Matrix decoding_weights(const Matrix& v, std::size_t m, std::span<const std::size_t> arrived) {
  const std::size_t size = v.cols();
  const auto used = arrived.first(size);
  Matrix basis = Rows(v).pick({used.begin(), used.end()}).to_matrix();
  Matrix units(m, size);
  // Scale each column to a maximum of 1. Otherwise the pivots would be chosen only by the size of
  // the powers, which loses many more digits.
  for (std::size_t power = 0; power < size; ++power) {
    double largest = 0;
    for (std::size_t j = 0; j < size; ++j) largest = std::max(largest, std::abs(basis(j, power)));
    for (std::size_t j = 0; j < size; ++j) basis(j, power) /= largest;
    if (power + m >= size) units(power + m - size, power) = 1 / largest;
  }
  const Matrix solved = coordinates(basis, units);
  Matrix weights(m, arrived.size());
  for (std::size_t u = 0; u < m; ++u) std::ranges::copy(solved.row(u), weights.row(u).begin());
  return weights;
}

}  // namespace

GradientDesign vandermonde_design(const GradientCode::Options& options) {
  // With more workers than this, the powers of θ overflow.
  constexpr std::size_t most_workers = 128;
  const std::size_t n = options.workers;
  const std::size_t m = options.split;
  require(n <= most_workers,
          "the vandermonde construction overflows beyond {} workers; use the stable one",
          most_workers);
  Matrix v = powers(n, n - holder_count(options) + m);

  GradientDesign design{n, m};
  for (std::size_t i = 0; i < options.subsets; ++i) {
    std::vector<std::size_t> holders = ring_holders(options, i);
    Matrix values =
        combine(polynomials(n, holders, m), transposed(Rows(v).pick(holders).to_matrix()));
    design.subsets.push_back({std::move(holders), std::move(values)});
  }

  design.weights = [v = std::move(v), m](std::span<const std::size_t> arrived) {
    return arrived.size() < v.cols() ? std::nullopt
                                     : std::optional(decoding_weights(v, m, arrived));
  };
  return design;
}

}  // namespace laggard
