#pragma once

namespace laggard {

/// Where on [-1, 1] a curve code puts input k of K and worker n of N.
enum class Nodes {
  /// At cos((2k+1)π / 2K) and cos(nπ / (N-1)), as in the papers.
  chebyshev,
  /// At 1 - (2k+1) / K and 1 - 2n / (N-1).
  equispaced,
  /// The workers as for `equispaced`, and each input on a worker's node: that worker computes `f`
  /// of the input itself, and if it replies the answer is exact.
  systematic,
};

}  // namespace laggard
