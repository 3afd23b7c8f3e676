#include "numerics/covariance_fit.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "numerics/geometry.hpp"

namespace laggard {
namespace {

using Shape = Kernel::Shape;

constexpr double least_nugget = 1e-11;
/// By how much the deviance must fall for a kernel to replace a safer one.
constexpr double clear_evidence = 2;

/// Searches for the most probable lengths. Its variables are their logarithms, in units of a
/// typical distance under the starting scales.
class LengthSearch {
 public:
  struct Point {
    Kernel kernel;
    std::vector<double> log_lengths;
    double misfit = HUGE_VAL;
  };

  LengthSearch(const Rows& sites, MatrixView series, const ColumnScales& scales, double spread)
      : series_(series), scales_(scales), spread_(spread), sites_(scales.apply(sites)) {}

  /// Resilient propagation: each variable moves against the sign of its derivative, by a step that
  /// grows while that sign stays. It needs no line search, and is not upset by flat directions.
  [[nodiscard]] Point descend(Point point, int steps, double first_step) const {
    Point best{point.kernel, point.log_lengths};
    std::vector<double> step(sites_.cols(), first_step);
    std::vector<double> last_slope(sites_.cols());
    for (; steps > 0; --steps) {
      const std::vector<double> slopes = evaluate(point);
      if (point.misfit < best.misfit) best = point;
      for (std::size_t c = 0; c < slopes.size(); ++c) {
        const double agreement = slopes[c] * last_slope[c];
        step[c] = std::min(step[c] * (agreement > 0 ? 1.2 : agreement < 0 ? 0.5 : 1), 0.7);
        last_slope[c] = agreement < 0 ? 0 : slopes[c];
        if (last_slope[c] != 0) point.log_lengths[c] -= std::copysign(step[c], slopes[c]);
      }
    }
    return best;
  }

  /// Tries other nuggets, and descends again if one is better.
  [[nodiscard]] Point with_best_nugget(const Point& start) const {
    const Matrix distance = distances(scaled_sites(start));
    const auto deviance = [&](const Kernel& kernel) {
      return fit_stably(kernel, distance, series_).deviance();
    };
    Point best = start;
    double to_beat = deviance(start.kernel) - clear_evidence;
    for (const double nugget : {least_nugget, 1e-8, 1e-6, 1e-4, 1e-2}) {
      const Kernel kernel{start.kernel.shape, 1, nugget};
      if (const double found = deviance(kernel); found < to_beat)
        std::tie(best.kernel, to_beat) = std::pair(kernel, found);
    }
    return best.kernel.nugget == start.kernel.nugget ? best : descend(best, 10, 0.3);
  }

  /// The best under another shape, with all lengths stretched by one of these logarithms.
  [[nodiscard]] Point reshaped(const Point& start, Shape shape,
                               std::initializer_list<double> stretches) const {
    Point best = start;
    best.misfit = HUGE_VAL;
    for (const double stretch : stretches) {
      Point point{{shape, 1, start.kernel.nugget}, start.log_lengths};
      for (double& log_length : point.log_lengths) log_length += stretch;
      point.misfit = fit_stably(point.kernel, distances(scaled_sites(point)), series_).deviance();
      if (point.misfit < best.misfit) best = point;
    }
    return descend(best, 10, 0.15);
  }

  [[nodiscard]] Covariance covariance(const Point& point) const {
    Covariance found{point.kernel, scales_, point.misfit};
    for (std::size_t c = 0; c < sites_.cols(); ++c) found.scales.factors[c] *= factor(point, c);
    return found;
  }

 private:
  [[nodiscard]] double factor(const Point& point, std::size_t c) const {
    return std::exp(-point.log_lengths[c]) / spread_;
  }

  [[nodiscard]] Matrix scaled_sites(const Point& point) const {
    Matrix scaled = sites_;
    for (std::size_t c = 0; c < scaled.cols(); ++c) {
      const double by = factor(point, c);
      for (std::size_t i = 0; i < scaled.rows(); ++i) scaled(i, c) *= by;
    }
    return scaled;
  }

  /// Sets the point's misfit, and returns the derivatives of that.
  std::vector<double> evaluate(Point& point) const {
    const Matrix sites = scaled_sites(point);
    const Matrix distance = distances(sites);
    const GaussianProcess process = fit_stably(point.kernel, distance, series_);
    const Matrix gradient = process.deviance_gradient();
    std::vector<double> slopes(sites.cols());
    for (std::size_t i = 0; i < sites.rows(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        // Each pair is in the matrix twice, and a column's squared difference goes as length⁻².
        const double weight = -4 * gradient(i, j) * point.kernel.slope(distance(i, j));
        for (std::size_t c = 0; c < slopes.size(); ++c)
          slopes[c] += weight * (sites(i, c) - sites(j, c)) * (sites(i, c) - sites(j, c));
      }
    }
    point.misfit = process.deviance() + add_prior(point.log_lengths, slopes);
    return slopes;
  }

  /// The logarithms are normal around their mean, and so is that mean around its usual value.
  /// Returns the penalty, and adds its derivatives to `slopes`.
  double add_prior(const std::vector<double>& logs, std::vector<double>& slopes) const {
    constexpr double variance = 3;
    constexpr double usual_mean = 0.9;
    constexpr double variance_of_mean = 2;
    const auto used = static_cast<double>(scales_.used_columns());
    double mean = 0;
    for (std::size_t c = 0; c < logs.size(); ++c)
      mean += scales_.factors[c] > 0 ? logs[c] / used : 0;

    double penalty = (mean - usual_mean) * (mean - usual_mean) / variance_of_mean;
    for (std::size_t c = 0; c < logs.size(); ++c) {
      if (scales_.factors[c] == 0) continue;
      penalty += (logs[c] - mean) * (logs[c] - mean) / variance;
      slopes[c] +=
          2 * (logs[c] - mean) / variance + 2 * (mean - usual_mean) / variance_of_mean / used;
    }
    return penalty;
  }

  MatrixView series_;
  const ColumnScales& scales_;
  double spread_;
  Matrix sites_;
};

}  // namespace

GaussianProcess fit_stably(Kernel kernel, MatrixView distance, MatrixView series) {
  for (;; kernel.nugget *= 100) {
    if (auto process = GaussianProcess::fit(kernel, distance, series)) return std::move(*process);
  }
}

Covariance fit_one_length(const Rows& sites, MatrixView series, ColumnScales scales,
                          double spread) {
  const Matrix distance = distances(scales.apply(sites));
  // A rough kernel with a long length is a safe default.
  Kernel best{Shape::matern_3_2, 2 * spread, least_nugget};
  double to_beat = fit_stably(best, distance, series).deviance() - clear_evidence;
  const auto consider = [&](const Kernel& kernel) {
    const double deviance = fit_stably(kernel, distance, series).deviance();
    if (deviance < to_beat) std::tie(best, to_beat) = std::pair(kernel, deviance);
  };
  for (const double length : {0.25, 0.5, 1.0, 2.0}) {
    if (length < 2) consider({Shape::matern_3_2, length * spread, least_nugget});
    consider({Shape::matern_5_2, 2 * length * spread, least_nugget});
    consider({Shape::gaussian, length * spread, least_nugget});
  }
  for (const double nugget : {1e-4, 1e-2}) {
    consider({best.shape, best.length, nugget});
    consider({Shape::matern_5_2, spread, nugget});
  }
  return {best, std::move(scales), to_beat};
}

std::array<Covariance, 3> fit_column_lengths(const Rows& sites, MatrixView series,
                                             const Covariance& start, double spread) {
  const LengthSearch search(sites, series, start.scales, spread);
  const LengthSearch::Point middle = search.with_best_nugget(search.descend(
      {{Shape::matern_5_2, 1, start.kernel.nugget}, std::vector(sites.width, 0.7)}, 16, 0.4));
  // The same data call for longer lengths under a rougher kernel.
  return {search.covariance(search.reshaped(middle, Shape::matern_3_2, {0.5, 1})),
          search.covariance(middle),
          search.covariance(search.reshaped(middle, Shape::gaussian, {-0.5, -1, -1.5, -2, -2.5}))};
}

}  // namespace laggard
