// Constants and rules that the error estimates of all codes share.
#pragma once

#include <cstddef>
#include <limits>

namespace laggard {

inline constexpr double unknown_error = std::numeric_limits<double>::infinity();

/// Fewer distinct replies than this can agree by chance, and an estimate made from them would be
/// falsely small.
inline constexpr std::size_t fewest_replies_to_estimate = 8;

/// Turns a variance into an error estimate. The variance was fitted to `seen` distinct replies for
/// a batch of `inputs` inputs. Returns unknown_error if the replies are too few.
///
/// A small batch may never reach fewest_replies_to_estimate. Replies for half of its inputs are
/// then enough, provided that there are at least four. The variance is inflated by the same factor
/// as that of Student's t distribution.
[[nodiscard]] inline double trusted(double variance, std::size_t seen, std::size_t inputs) {
  if (seen >= fewest_replies_to_estimate) return variance;
  if (seen < 4 || 2 * seen < inputs) return unknown_error;
  return variance * static_cast<double>(seen - 1) / static_cast<double>(seen - 3);
}

}  // namespace laggard
