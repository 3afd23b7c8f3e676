// Constants and rules that the error estimates of all codes share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include <laggard/codes/code.hpp>

#include "numerics/sketch.hpp"

namespace laggard {

inline constexpr double unknown_error = std::numeric_limits<double>::infinity();

/// Fewer distinct replies than this can agree by chance, and an estimate made from them would be
/// falsely small.
inline constexpr std::size_t fewest_replies_to_estimate = 8;

/// What the replies for some distinct points can tell about the errors in a batch of `inputs`.
class Evidence {
 public:
  /// `sketch` is that of `replies`.
  Evidence(const Rows& replies, const Sketch& sketch, std::size_t inputs);

  /// So many replies are never taken for a flat stretch.
  [[nodiscard]] static std::size_t ample_replies(std::size_t inputs) {
    return 4 * std::max(inputs, fewest_replies_to_estimate);
  }

  /// Whether many of the replies agree, as they do where `f` is flat. They then say nothing
  /// of how far `f` moves elsewhere, whatever their own scatter is. That ends once enough replies
  /// stand out, or once there are so many for each input that little can hide between them.
  [[nodiscard]] bool is_flat() const { return flat_; }

  /// Turns a variance that was fitted to the replies into an error estimate, which is unknown_error
  /// if they are flat or too few.
  ///
  /// A small batch may never reach fewest_replies_to_estimate. Replies for half of its inputs are
  /// then enough, provided that there are at least four. The variance is inflated by the same
  /// factor as that of Student's t distribution.
  [[nodiscard]] double trusted(double variance) const;

 private:
  std::size_t seen_;
  std::size_t inputs_;
  bool flat_;
};

/// The mean over the columns of the sample variance, for two or more rows.
[[nodiscard]] double variance_of(const Rows& rows);

/// The expected squared error of replacing an output with the mean of those that are not missing.
[[nodiscard]] double error_of_mean(const Decoding& decoding);

}  // namespace laggard
