// How many digits a gradient code keeps.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <laggard/codes/gradient.hpp>

namespace laggard {

/// The largest error of a coordinate of `sum`, over the largest entry of the vectors that it is the
/// sum of.
[[nodiscard]] double sum_error(std::span<const double> sum, std::size_t subsets,
                               const std::function<std::vector<double>(std::size_t)>& vector_of);

struct WorstDecoding {
  /// As `sum_error`, on normal vectors.
  double error = 0;
  /// What the decoder vouches for.
  double bound = 0;
};

/// Over every contiguous set of s stragglers, and `random_sets` others.
[[nodiscard]] WorstDecoding worst_decoding(const GradientCode& code, std::size_t random_sets);

/// Both constructions at one size.
struct Stability {
  GradientCode::Options size;
  double stable = 0;
  /// NaN where it overflows.
  double vandermonde = 0;
};

/// From 4 to 256 workers, with 200 random sets each.
[[nodiscard]] std::vector<Stability> measure_stability();

}  // namespace laggard
