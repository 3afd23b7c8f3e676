#pragma once

#include <vector>

#include <laggard/core/matrix.hpp>

namespace laggard {

/// The product at the heart of `mirrored_barycentric`. With E = even · (a + b) and
/// O = odd · (a - b), output i from the end is scales(i, 0) (E + O), and output i from the start is
/// scales(i, 1) (E - O).
struct MirrorProduct {
  /// Two rows, of which b is to be multiplied by `factor`.
  struct Pair {
    const double* a;
    const double* b;
    double factor;
  };

  /// `out` has as many columns as the rows do.
  void write_to(Matrix& out) const;

  std::vector<Pair> pairs;
  /// A row for each output of one half, with the middle one if there is one.
  Matrix even;
  Matrix odd;
  Matrix scales;
};

}  // namespace laggard
