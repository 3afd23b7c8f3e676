#pragma once

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// Rows in a few columns of order 1, for choosing a model and judging its error at little cost.
struct Sketch {
  explicit Sketch(const Rows& rows);

  /// A mean square over the sketch's columns, as the one that it estimates over the rows' own.
  [[nodiscard]] double to_original(double mean_square) const { return mean_square * unit * unit; }

  /// Each row less the first, over `unit`. Wide rows are folded: each column is added to one of
  /// sixteen, with a pseudo-random sign, which keeps sums of squares on average.
  Matrix values;
  double unit = 0;
};

}  // namespace laggard
