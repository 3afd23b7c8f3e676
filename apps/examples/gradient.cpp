// Finds the mean of eight points by gradient descent, though two replies a round are lost and each
// reply is a third of the gradient's length.
#include <cmath>
#include <iostream>
#include <vector>

#include <laggard/round/coded_sum.hpp>
#include <laggard/round/compute.hpp>

int main() {
  constexpr std::size_t length = 300;
  // Subset i pulls every weight towards i.
  const auto gradient = [](std::size_t subset, std::span<const double> weights) {
    std::vector<double> pull(weights.begin(), weights.end());
    for (double& value : pull) value -= static_cast<double>(subset);
    return pull;
  };

  laggard::Cluster cluster({.workers = 8,
                            .delay = laggard::parse_delay("exp:1ms"),
                            .faults = {.stragglers = 2},
                            .clock = laggard::Clock::virtual_time});
  const laggard::GradientCode code({.workers = 8, .tolerate = 2, .split = 3});
  const laggard::CodedSum sum = laggard::coded_sum(code, length, gradient);

  laggard::Matrix weights(1, length);
  for (int step = 0; step < 30; ++step) {
    const laggard::Outcome outcome = laggard::compute(cluster, sum.scheme, sum.f, weights);
    for (std::size_t i = 0; i < length; ++i) weights(0, i) -= 0.1 * outcome.outputs(0, i);
  }
  std::cout << "the mean is " << weights(0, 0) << '\n';
  return std::abs(weights(0, 0) - 3.5) < 1e-9 ? 0 : 1;
}
