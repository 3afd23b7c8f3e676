#include "experiment/train/gradient_error.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <laggard/core/error.hpp>

#include "core/purpose.hpp"
#include "core/sample.hpp"
#include "numerics/rows.hpp"

namespace laggard {

double sum_error(std::span<const double> sum, std::size_t subsets,
                 const std::function<std::vector<double>(std::size_t)>& vector_of) {
  std::vector<double> exact(sum.size());
  double largest = 0;
  for (std::size_t subset = 0; subset < subsets; ++subset) {
    const std::vector<double> values = vector_of(subset);
    for (std::size_t i = 0; i < exact.size(); ++i) {
      exact[i] += values[i];
      largest = std::max(largest, std::abs(values[i]));
    }
  }
  double worst = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    worst = std::isnan(sum[i]) ? HUGE_VAL : std::max(worst, std::abs(sum[i] - exact[i]));
  }
  return worst == 0 ? 0 : worst / largest;
}

WorstDecoding worst_decoding(const GradientCode& code, std::size_t random_sets) {
  const GradientCode::Options& options = code.options();
  const std::size_t n = options.workers;
  const std::size_t length = 4 * options.split;
  RandomStream random(0, Purpose::gradient_probe);
  std::vector vectors(options.subsets, std::vector<double>(length));
  for (auto& values : vectors) std::ranges::generate(values, [&] { return random.normal(); });
  const auto vector_of = [&](std::size_t subset) { return vectors[subset]; };

  Matrix messages(n, code.message_length(length));
  for (std::size_t j = 0; j < n; ++j) {
    std::ranges::copy(code.encode(j, length, vector_of), messages.row(j).begin());
  }

  WorstDecoding worst;
  for (std::size_t set = 0; set < n + random_sets; ++set) {
    std::vector<std::size_t> arrived = sample(random, n, n - options.tolerate);
    if (set < n) std::ranges::generate(arrived, [j = set, n]() mutable { return j++ % n; });
    const auto sum = code.decode(Rows(messages).pick(arrived).to_matrix(), arrived, length);
    worst.error = std::max(worst.error, sum_error(sum.values, options.subsets, vector_of));
    worst.bound = std::max(worst.bound, sum.error_bound);
  }
  return worst;
}

std::vector<Stability> measure_stability() {
  constexpr auto sizes = std::to_array<GradientCode::Options>({{4, 1, 1},
                                                               {7, 1, 2},
                                                               {10, 2, 2},
                                                               {15, 2, 2},
                                                               {20, 3, 3},
                                                               {25, 3, 3},
                                                               {30, 4, 4},
                                                               {45, 6, 4},
                                                               {64, 8, 4},
                                                               {128, 13, 4},
                                                               {256, 25, 4}});
  const auto error = [](GradientCode::Options options, GradientCode::Construction construction) {
    options.construction = construction;
    try {
      return worst_decoding(GradientCode(options), 200).error;
    } catch (const InputError&) {
      return std::nan("");
    }
  };
  using enum GradientCode::Construction;
  std::vector<Stability> points;
  points.reserve(sizes.size());
  for (const auto& size : sizes)
    points.push_back({size, error(size, stable), error(size, vandermonde)});
  return points;
}

}  // namespace laggard
