// What the codes' error estimates share.
#pragma once

#include <cstddef>
#include <limits>

namespace laggard {

inline constexpr double unknown_error = std::numeric_limits<double>::infinity();

/// Fewer distinct replies than this can agree by chance, and an estimate made from them would be
/// falsely small.
inline constexpr std::size_t fewest_replies_to_estimate = 8;

/// An error, from a variance that was fitted to `seen` distinct replies of a batch of `inputs`.
///
/// A small batch never has many. Half of its inputs are then enough, from four up, and the variance
/// is widened as Student's t is.
[[nodiscard]] inline double trusted(double variance, std::size_t seen, std::size_t inputs) {
  if (seen >= fewest_replies_to_estimate) return variance;
  if (seen < 4 || 2 * seen < inputs) return unknown_error;
  return variance * static_cast<double>(seen - 1) / static_cast<double>(seen - 3);
}

}  // namespace laggard
