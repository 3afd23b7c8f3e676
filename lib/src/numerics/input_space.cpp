#include "numerics/input_space.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/combine.hpp"
#include "numerics/dense.hpp"

namespace laggard {
namespace {

/// The principal directions of centred rows, a column each, of length (spread / largest)^emphasis.
Matrix principal_basis(const Matrix& rows, double emphasis) {
  // The Gram matrix and the covariance have the same spectrum; the smaller one is cheaper.
  const Matrix columns = transposed(rows);
  const bool by_gram = rows.rows() < rows.cols();
  const Spectrum spectrum =
      symmetric_spectrum(by_gram ? combine(rows, columns) : combine(columns, rows));

  // Below this share of the largest, an eigenvalue is rounding.
  constexpr double negligible = 1e-13;
  const double largest = spectrum.values.front();
  const auto rank = static_cast<std::size_t>(
      std::ranges::count_if(spectrum.values, [&](double v) { return v > negligible * largest; }));
  Matrix vectors(spectrum.vectors.view().slice(0, rank));
  for (std::size_t i = 0; i < rank; ++i) {
    const double variance = spectrum.values[i];
    const double length =
        std::pow(variance / largest, emphasis / 2) / (by_gram ? std::sqrt(variance) : 1);
    for (double& entry : vectors.row(i)) entry *= length;
  }
  return transposed(by_gram ? combine(vectors, rows) : vectors);
}

}  // namespace

InputSpace::InputSpace(const Rows& batch, double emphasis) : centre_(batch.width) {
  // Sums of shares cannot overflow.
  const double share = 1 / static_cast<double>(batch.size());
  for (const double* row : batch.starts) {
    for (std::size_t c = 0; c < batch.width; ++c) centre_[c] += share * row[c];
  }
  for (const double* row : batch.starts) {
    for (std::size_t c = 0; c < batch.width; ++c)
      radius_ = std::max(radius_, std::abs(row[c] - centre_[c]));
  }
  constexpr std::size_t most_components = 200;
  if (radius_ > 0 && std::min(batch.size(), batch.width) <= most_components) {
    basis_ = principal_basis(normalised(batch), emphasis);
  }
}

Matrix InputSpace::coordinates(const Rows& rows) const {
  if (radius_ == 0) return {rows.size(), 1};
  return basis_.rows() == 0 ? normalised(rows) : combine(normalised(rows), basis_);
}

Matrix InputSpace::normalised(const Rows& rows) const {
  Matrix out = Matrix::uninitialized(rows.size(), rows.width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t c = 0; c < rows.width; ++c)
      out(i, c) = (rows.starts[i][c] - centre_[c]) / radius_;
  }
  return out;
}

}  // namespace laggard
