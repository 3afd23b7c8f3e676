// Measures the numerical accuracy of gradient codes.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <laggard/codes/gradient.hpp>

namespace laggard {

/// The largest absolute error in `sum`, divided by the largest absolute entry of the summed
/// vectors.
[[nodiscard]] double sum_error(std::span<const double> sum, std::size_t subsets,
                               const std::function<std::vector<double>(std::size_t)>& vector_of);

struct WorstDecoding {
  /// The `sum_error` for vectors with standard normal entries.
  double error = 0;
  /// The error bound that the decoder reports.
  double bound = 0;
};

/// The worst error and bound over every contiguous set of s stragglers and `random_sets` random
/// sets.
[[nodiscard]] WorstDecoding worst_decoding(const GradientCode& code, std::size_t random_sets);

/// The worst errors of the stable and the Vandermonde constructions for one size of code.
struct Stability {
  GradientCode::Options size;
  double stable = 0;
  /// NaN if there are too many workers for this construction, which would overflow.
  double vandermonde = 0;
};

/// Measures codes with 4 to 256 workers, using 200 random sets of stragglers for each.
[[nodiscard]] std::vector<Stability> measure_stability();

}  // namespace laggard
