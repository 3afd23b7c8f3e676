#include "numerics/b_spline.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace laggard {
namespace {

/// The B-splines that are non-zero at a point. `weights[j]` is the value of spline `first + j`.
struct Basis {
  std::size_t first = 0;
  std::array<double, max_spline_degree + 1> weights{1};
};

/// The B-spline knot vector for the not-a-knot condition. The first and last knots are repeated
/// degree + 1 times. Between them are the data's knots, without (degree + 1) / 2 at each end.
std::vector<double> breakpoints(std::span<const double> knots, std::size_t degree) {
  const auto inner = knots.subspan((degree + 1) / 2, knots.size() - degree - 1);
  std::vector<double> breaks(degree + 1, knots.front());
  breaks.insert(breaks.end(), inner.begin(), inner.end());
  breaks.insert(breaks.end(), degree + 1, knots.back());
  return breaks;
}

/// Evaluates the B-splines at `x` with the Cox-de Boor recurrence.
Basis basis_at(const std::vector<double>& breaks, std::size_t degree, double x) {
  const auto inner = std::span(breaks).subspan(degree + 1, breaks.size() - 2 * degree - 2);
  Basis basis{.first =
                  static_cast<std::size_t>(std::ranges::upper_bound(inner, x) - inner.begin())};
  const std::size_t piece = basis.first + degree;
  for (std::size_t order = 1; order <= degree; ++order) {
    double carry = 0;
    for (std::size_t j = 0; j < order; ++j) {
      const double left = breaks[piece + 1 + j - order];
      const double right = breaks[piece + 1 + j];
      const double share = basis.weights[j] / (right - left);
      basis.weights[j] = carry + (right - x) * share;
      carry = (x - left) * share;
    }
    basis.weights[order] = carry;
  }
  return basis;
}

/// Solves the banded system in place. The matrix is totally positive, so it needs no pivoting. Each
/// row's band starts no earlier than that of the previous row, so there is no fill-in.
void solve(std::vector<Basis>& rows, std::size_t degree, Matrix& sides) {
  const auto entry = [&](std::size_t i, std::size_t j) -> double& {
    return rows[i].weights[j - rows[i].first];
  };
  const auto subtract = [&](std::size_t i, double factor, std::size_t j) {
    for (std::size_t c = 0; c < sides.cols(); ++c) sides(i, c) -= factor * sides(j, c);
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = rows[i].first; j < i; ++j) {
      const double factor = entry(i, j) / entry(j, j);
      for (std::size_t k = j + 1; k <= rows[j].first + degree; ++k)
        entry(i, k) -= factor * entry(j, k);
      subtract(i, factor, j);
    }
  }
  for (std::size_t i = rows.size(); i-- > 0;) {
    for (std::size_t j = i + 1; j <= rows[i].first + degree; ++j) subtract(i, entry(i, j), j);
    for (double& value : sides.row(i)) value /= entry(i, i);
  }
}

}  // namespace

Matrix interpolating_spline(std::span<const double> knots, const Rows& values, std::size_t degree,
                            std::span<const double> points) {
  const std::vector<double> breaks = breakpoints(knots, degree);
  std::vector<Basis> rows;
  rows.reserve(knots.size());
  for (const double knot : knots) rows.push_back(basis_at(breaks, degree, knot));
  Matrix coefficients = values.to_matrix();
  solve(rows, degree, coefficients);

  Matrix out(points.size(), values.width);
  for (std::size_t k = 0; k < points.size(); ++k) {
    const Basis basis = basis_at(breaks, degree, points[k]);
    for (std::size_t j = 0; j <= degree; ++j) {
      for (std::size_t c = 0; c < out.cols(); ++c)
        out(k, c) += basis.weights[j] * coefficients(basis.first + j, c);
    }
  }
  return out;
}

}  // namespace laggard
