// Ordinary kriging: Gaussian-process regression around an unknown mean.
#pragma once

#include <vector>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

struct Prediction {
  /// A row per target.
  Matrix values;
  /// Each target's posterior variance, as a mean over the coordinates.
  std::vector<double> variances;
};

/// Predicts a function at `targets` from its `values` at distinct `sites`.
///
/// The kernel's shape, length and nugget are chosen from a small grid by maximum likelihood. The
/// lengths are multiples of `spread`, a typical distance between points. If there are many sites,
/// each target is predicted only from its nearest ones.
[[nodiscard]] Prediction krige(MatrixView sites, const Rows& values, MatrixView targets,
                               double spread);

}  // namespace laggard
