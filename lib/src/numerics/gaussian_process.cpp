#include "numerics/gaussian_process.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

namespace laggard {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// x += factor · y
void add_multiple(std::span<double> x, double factor, std::span<const double> y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += factor * y[i];
}

}  // namespace

double Kernel::operator()(double distance) const {
  const double r = distance / length;
  if (shape == Shape::gaussian) return std::exp(-r * r / 2);
  const bool rough = shape == Shape::matern_3_2;
  const double s = r * (rough ? std::numbers::sqrt3 : std::sqrt(5.0));
  return (1 + s + (rough ? 0 : s * s / 3)) * std::exp(-s);
}

double Kernel::slope(double distance) const {
  const double r = distance / length;
  const double factor = -1 / (2 * length * length);
  if (shape == Shape::gaussian) return factor * std::exp(-r * r / 2);
  const bool rough = shape == Shape::matern_3_2;
  const double s = r * (rough ? std::numbers::sqrt3 : std::sqrt(5.0));
  return factor * (rough ? 3 : 5 * (1 + s) / 3) * std::exp(-s);
}

std::optional<GaussianProcess> GaussianProcess::fit(const Kernel& kernel, MatrixView distance,
                                                    MatrixView series) {
  Matrix correlation(distance.rows(), distance.rows());
  for (std::size_t i = 0; i < distance.rows(); ++i) {
    correlation(i, i) = 1 + kernel.nugget;
    for (std::size_t j = i + 1; j < distance.rows(); ++j)
      correlation(i, j) = kernel(distance(i, j));
  }
  std::optional<Cholesky> factored = Cholesky::of(std::move(correlation));
  if (!factored) return std::nullopt;
  return GaussianProcess(kernel, std::move(*factored), series);
}

GaussianProcess::GaussianProcess(const Kernel& kernel, Cholesky correlation, MatrixView series)
    : kernel_(kernel),
      correlation_(std::move(correlation)),
      ones_(1, series.cols(), 1),
      whitened_(series) {
  correlation_.solve_lower(ones_);
  ones_norm_ = dot(ones_.values(), ones_.values());

  correlation_.solve_lower(whitened_);
  for (std::size_t c = 0; c < whitened_.rows(); ++c) {
    const std::span<double> row = whitened_.row(c);
    add_multiple(row, -dot(row, ones_.values()) / ones_norm_, ones_.values());
    residual_ += dot(row, row) / static_cast<double>(whitened_.rows());
  }
}

double GaussianProcess::deviance() const {
  const auto freedom = static_cast<double>(ones_.cols() - 1);
  return freedom * std::log(std::max(residual_, std::numeric_limits<double>::min())) +
         correlation_.log_determinant() + std::log(ones_norm_);
}

Matrix GaussianProcess::deviance_gradient() const {
  const std::size_t sites = ones_.cols();
  Matrix gradient(sites, sites);
  for (std::size_t i = 0; i < sites; ++i) gradient(i, i) = 1;
  correlation_.solve_lower(gradient);
  correlation_.solve_upper(gradient);

  // That is the determinant's part. Each other term is the log of some vᵀK⁻¹v.
  const auto subtract_squares = [&](Matrix whitened, double factor) {
    correlation_.solve_upper(whitened);
    for (std::size_t c = 0; c < whitened.rows(); ++c) {
      for (std::size_t i = 0; i < sites; ++i)
        add_multiple(gradient.row(i), -factor * whitened(c, i), whitened.row(c));
    }
  };
  subtract_squares(ones_, 1 / ones_norm_);
  if (residual_ > 0) {
    subtract_squares(whitened_, static_cast<double>(sites - 1) /
                                    (residual_ * static_cast<double>(whitened_.rows())));
  }
  return gradient;
}

void GaussianProcess::predict(Matrix& distance, std::span<double> variances) const {
  Matrix& weights = distance;
  for (double& entry : weights.values()) entry = kernel_(entry);
  correlation_.solve_lower(weights);

  const double variance =
      residual_ / static_cast<double>(std::max<std::size_t>(ones_.cols(), 2) - 1);
  for (std::size_t k = 0; k < weights.rows(); ++k) {
    const std::span<double> row = weights.row(k);
    // The weights must sum to 1, so the remainder is given to the estimated mean.
    const double lack = 1 - dot(row, ones_.values());
    const double unexplained = 1 - dot(row, row) + lack * lack / ones_norm_;
    variances[k] =
        variance * std::max(unexplained, kernel_.nugget / static_cast<double>(row.size()));
    add_multiple(row, lack / ones_norm_, ones_.values());
  }
  correlation_.solve_upper(weights);
}

}  // namespace laggard
