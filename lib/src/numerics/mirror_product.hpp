#pragma once

#include <vector>

#include <laggard/core/matrix.hpp>

namespace laggard {

/// The matrix product that `mirrored_barycentric` needs. With E = even · (a + b) and O = odd · (a -
/// b), output i from the end is scales(i, 0) (E + O), and output i from the start is scales(i, 1)
/// (E - O).
struct MirrorProduct {
  /// Two input rows. Row b is multiplied by `factor` before it is used.
  struct Pair {
    const double* a;
    const double* b;
    double factor;
  };

  /// `out` must have the same width as the input rows.
  void write_to(Matrix& out) const;

  std::vector<Pair> pairs;
  /// These have one row for each symmetric pair of outputs, plus one for the middle output if the
  /// number of outputs is odd.
  Matrix even;
  Matrix odd;
  Matrix scales;
};

}  // namespace laggard
