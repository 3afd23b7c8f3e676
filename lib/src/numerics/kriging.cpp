#include "numerics/kriging.hpp"

#include <cmath>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "numerics/combine.hpp"
#include "numerics/gaussian_process.hpp"
#include "numerics/geometry.hpp"
#include "numerics/sketch.hpp"

namespace laggard {
namespace {

using Shape = Kernel::Shape;

/// With up to this many sites, one linear system is solved for all targets. With more, each target
/// uses only its nearest `neighbours` sites.
constexpr std::size_t most_sites = 128;
constexpr std::size_t neighbours = 40;
/// The number of sites that are used to choose the kernel.
constexpr std::size_t kernel_choice_sites = 24;
constexpr double least_nugget = 1e-11;

/// Some of the sites, ready to be fitted.
struct Neighbourhood {
  Neighbourhood(MatrixView all_sites, const Sketch& sketch, std::vector<std::size_t> chosen)
      : members(std::move(chosen)),
        sites(Rows(all_sites).pick(members).to_matrix()),
        distance(distances(sites)),
        series(transposed(Rows(sketch.values).pick(members).to_matrix())) {}

  /// Raises the nugget until the system can be solved.
  [[nodiscard]] GaussianProcess fit(Kernel kernel) const {
    for (;; kernel.nugget *= 100) {
      if (auto process = GaussianProcess::fit(kernel, distance, series)) return std::move(*process);
    }
  }

  std::vector<std::size_t> members;
  Matrix sites;
  Matrix distance;
  Matrix series;
};

/// Starts from a rough kernel with a long length scale, which is a safe default. Another kernel is
/// chosen only if its likelihood is clearly higher.
Kernel choose_kernel(const Neighbourhood& around, double spread) {
  Kernel best{Shape::matern_3_2, 2 * spread, least_nugget};
  constexpr double evidence = 2;
  double to_beat = around.fit(best).deviance() - evidence;
  const auto consider = [&](const Kernel& kernel) {
    const double deviance = around.fit(kernel).deviance();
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
  return best;
}

}  // namespace

Prediction krige(MatrixView sites, const Rows& values, MatrixView targets, double spread) {
  const Sketch sketch(values);
  const auto around = [&](std::size_t target, std::size_t count) {
    return Neighbourhood(sites, sketch, nearest_rows(sites, targets.row(target), count));
  };
  const Kernel kernel = choose_kernel(around(targets.rows() / 2, kernel_choice_sites), spread);

  Prediction prediction{Matrix::uninitialized(targets.rows(), values.width),
                        std::vector<double>(targets.rows())};
  const bool global = sites.rows() <= most_sites;
  const std::size_t work =
      targets.rows() * (sites.values().size() + neighbours * neighbours * neighbours);
  for_each_block(
      targets.rows(), global ? targets.rows() : 1, work, [&](std::size_t first, std::size_t count) {
        const Neighbourhood near = around(first, global ? most_sites : neighbours);
        Matrix weights = Matrix::uninitialized(count, near.members.size());
        for (std::size_t k = 0; k < count; ++k) {
          for (std::size_t i = 0; i < near.members.size(); ++i) {
            weights(k, i) = std::sqrt(squared_distance(targets.row(first + k), near.sites.row(i)));
          }
        }
        near.fit(kernel).predict(weights, std::span(prediction.variances).subspan(first, count));
        combine(weights, values.pick(near.members),
                prediction.values.values().subspan(first * values.width));
      });
  for (double& variance : prediction.variances) variance = sketch.to_original(variance);
  return prediction;
}

}  // namespace laggard
