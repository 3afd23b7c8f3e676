// Choosing a Gaussian process's kernel and lengths by their likelihood.
#pragma once

#include <array>

#include <laggard/core/matrix.hpp>

#include "numerics/column_scales.hpp"
#include "numerics/gaussian_process.hpp"

namespace laggard {

/// A kernel, and the distance that it is a function of.
struct Covariance {
  Kernel kernel;
  ColumnScales scales;
  /// How badly it suits the data that it was fitted to: the deviance, and any prior's penalty.
  double misfit = 0;
};

/// Like GaussianProcess::fit, but it raises the nugget until the system can be solved.
[[nodiscard]] GaussianProcess fit_stably(Kernel kernel, MatrixView distance, MatrixView series);

/// Keeps `scales`, and picks a shape, a length and a nugget from a small grid. The lengths are
/// multiples of `spread`, a typical distance. `series` has a row for each output.
[[nodiscard]] Covariance fit_one_length(const Rows& sites, MatrixView series, ColumnScales scales,
                                        double spread);

/// Goes on from there to a length for each column, and returns a covariance of each shape. A prior
/// pulls the lengths together, so that they differ only as far as the data demand.
[[nodiscard]] std::array<Covariance, 3> fit_column_lengths(const Rows& sites, MatrixView series,
                                                           const Covariance& start, double spread);

}  // namespace laggard
