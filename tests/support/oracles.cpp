#include "support/oracles.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <boost/math/interpolators/barycentric_rational.hpp>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/version.hpp>

using laggard::Matrix;
using laggard::MatrixView;

namespace {

#if BOOST_VERSION >= 107700
using boost::math::interpolators::barycentric_rational;
#else
using boost::math::barycentric_rational;
#endif

using Real = boost::multiprecision::cpp_bin_float_100;
using Reals = std::vector<Real>;

/// Green and Silverman's notation: (R + αQᵀQ) γ = Qᵀy, and g = y - αQγ.
struct Spline {
  Reals t, g, gamma;

  Spline(std::span<const double> knots, const Reals& y, const Real& alpha)
      : t(knots.begin(), knots.end()), g(y), gamma(y.size()) {
    const std::size_t n = t.size();
    // Column j of Q has its three entries in rows j - 1, j and j + 1.
    std::vector<std::array<Real, 3>> q(n + 2);
    for (std::size_t j = 1; j + 1 < n; ++j) {
      q[j] = {1 / h(j - 1), -1 / h(j - 1) - 1 / h(j), 1 / h(j)};
    }
    std::vector<std::array<Real, 3>> upper(n + 2);
    Reals rhs(n + 2);
    for (std::size_t j = 1; j + 1 < n; ++j) {
      upper[j] = {(h(j - 1) + h(j)) / 3 +
                      alpha * (q[j][0] * q[j][0] + q[j][1] * q[j][1] + q[j][2] * q[j][2]),
                  h(j) / 6 + alpha * (q[j][1] * q[j + 1][0] + q[j][2] * q[j + 1][1]),
                  alpha * q[j][2] * q[j + 2][0]};
      rhs[j] = q[j][0] * y[j - 1] + q[j][1] * y[j] + q[j][2] * y[j + 1];
    }
    for (std::size_t j = 1; j + 1 < n; ++j) {
      for (std::size_t below = 1; below <= 2; ++below) {
        const Real factor = upper[j][below] / upper[j][0];
        for (std::size_t c = below; c <= 2; ++c)
          upper[j + below][c - below] -= factor * upper[j][c];
        rhs[j + below] -= factor * rhs[j];
      }
    }
    gamma.resize(n + 1);
    for (std::size_t j = n - 1; j-- > 1;) {
      gamma[j] = (rhs[j] - upper[j][1] * gamma[j + 1] - upper[j][2] * gamma[j + 2]) / upper[j][0];
      for (std::size_t row = 0; row < 3; ++row) g[j - 1 + row] -= alpha * q[j][row] * gamma[j];
    }
  }

  [[nodiscard]] Real h(std::size_t i) const { return t[i + 1] - t[i]; }
  [[nodiscard]] Real chord(std::size_t i) const { return (g[i + 1] - g[i]) / h(i); }

  Real operator()(const Real& x) const {
    const std::size_t last = t.size() - 1;
    if (x <= t[0]) return g[0] + (x - t[0]) * (chord(0) - h(0) * gamma[1] / 6);
    if (x >= t[last]) {
      return g[last] + (x - t[last]) * (chord(last - 1) + h(last - 1) * gamma[last - 1] / 6);
    }
    const std::size_t i = std::upper_bound(t.begin(), t.end(), x) - t.begin() - 1;
    const Real left = x - t[i];
    const Real right = t[i + 1] - x;
    return g[i] + left * chord(i) -
           left * right / 6 * ((1 + left / h(i)) * gamma[i + 1] + (1 + right / h(i)) * gamma[i]);
  }
};

template <class Fit>
Matrix by_column(MatrixView values, std::span<const double> points, const Fit& fit) {
  Matrix out(points.size(), values.cols());
  for (std::size_t c = 0; c < values.cols(); ++c) {
    std::vector<double> column;
    for (std::size_t i = 0; i < values.rows(); ++i) column.push_back(values(i, c));
    const auto curve = fit(column);
    for (std::size_t k = 0; k < points.size(); ++k)
      out(k, c) = static_cast<double>(curve(points[k]));
  }
  return out;
}

}  // namespace

Matrix boost_berrut(std::span<const double> knots, MatrixView values,
                    std::span<const double> points) {
  return by_column(values, points, [&](const std::vector<double>& y) {
    return barycentric_rational<double>(knots.data(), y.data(), y.size(), 0);
  });
}

Matrix reinsch_spline(std::span<const double> knots, MatrixView values, double lambda,
                      std::span<const double> points) {
  return by_column(values, points, [&](const std::vector<double>& y) {
    return Spline(knots, Reals(y.begin(), y.end()), Real(lambda) * y.size());
  });
}
