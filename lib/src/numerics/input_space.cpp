#include "numerics/input_space.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "numerics/combine.hpp"
#include "numerics/dense.hpp"

namespace laggard {
namespace {

bool is_wide(const Matrix& batch) { return batch.rows() < batch.cols(); }

/// The eigenvectors whose eigenvalues are above rounding error, each multiplied by
/// `length(eigenvalue)`.
template <class Length>
Matrix scaled_components(const Spectrum& spectrum, const Length& length) {
  const double negligible = 1e-13 * spectrum.values.front();
  const auto rank =
      std::ranges::count_if(spectrum.values, [&](double v) { return v > negligible; });
  Matrix vectors(spectrum.vectors.view().slice(0, rank));
  for (std::size_t i = 0; i < vectors.rows(); ++i) {
    const double factor = length(spectrum.values[i]);
    for (double& entry : vectors.row(i)) entry *= factor;
  }
  return vectors;
}

}  // namespace

InputSpace::InputSpace(const Rows& batch, double emphasis) : centre_(batch.width) {
  // The centre is computed as the first row plus the mean difference from it, which is exact if all
  // rows are equal.
  const double share = 1 / static_cast<double>(batch.size());
  const double* const first = batch.starts.front();
  std::vector<double> reach(batch.width);
  for (const double* row : batch.starts) {
    for (std::size_t c = 0; c < batch.width; ++c) {
      // Halve the terms first, because the full difference might overflow.
      const double half_difference = row[c] / 2 - first[c] / 2;
      centre_[c] += share * half_difference;
      reach[c] = std::max(reach[c], std::abs(half_difference));
    }
  }
  for (std::size_t c = 0; c < batch.width; ++c) centre_[c] = (first[c] + centre_[c]) + centre_[c];
  const double radius = std::ranges::max(reach);
  scale_ = radius >= std::numeric_limits<double>::min() ? 1 / radius : 0;

  constexpr std::size_t most_components = 200;
  normalised_batch_ = normalised(batch);
  const Matrix& rows = normalised_batch_;
  if (scale_ == 0 || std::min(rows.rows(), rows.cols()) > most_components) {
    batch_coordinates_ = rows;
    return;
  }

  // The Gram matrix and the covariance have the same spectrum; the smaller one is cheaper.
  const Matrix columns = transposed(rows);
  const Matrix square = is_wide(rows) ? combine(rows, columns) : combine(columns, rows);
  const Spectrum spectrum = symmetric_spectrum(square);
  directions_ = scaled_components(spectrum, [&](double variance) {
    const double stretch = std::pow(variance / spectrum.values.front(), emphasis / 2);
    return is_wide(rows) ? stretch / std::sqrt(variance) : stretch;
  });
  batch_coordinates_ = combine(is_wide(rows) ? square : rows, transposed(directions_));
}

Matrix InputSpace::coordinates(const Rows& rows) const {
  if (directions_.rows() == 0) return normalised(rows);
  const Matrix basis = transposed(
      is_wide(normalised_batch_) ? combine(directions_, normalised_batch_) : directions_);

  // A few rows at a time stay in cache between the two steps.
  constexpr std::size_t block = 32;
  Matrix out = Matrix::uninitialized(rows.size(), basis.cols());
  const Rows basis_rows(basis);
  for (std::size_t top = 0; top < rows.size(); top += block) {
    combine(normalised(rows.slice(top, std::min(block, rows.size() - top))), basis_rows,
            out.values().subspan(top * out.cols()));
  }
  return out;
}

Matrix InputSpace::normalised(const Rows& rows) const {
  Matrix out = Matrix::uninitialized(rows.size(), rows.width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::transform(
        centre_.begin(), centre_.end(), rows.starts[i], out.row(i).begin(),
        [scale = scale_](double centre, double x) { return (x / 2 - centre / 2) * scale; });
  }
  return out;
}

}  // namespace laggard
