// Takes four exponentials on a simulated cluster that loses a fifth of its replies.
#include <cmath>
#include <iostream>

#include <laggard/codes/letcc.hpp>
#include <laggard/round/compute.hpp>

int main() {
  laggard::Cluster cluster({.workers = 50,
                            .delay = laggard::parse_delay("exp:5ms"),
                            .faults = {.drop = 0.2},
                            .clock = laggard::Clock::virtual_time});
  const laggard::Letcc code({.points = 4, .workers = 50});
  const auto f = [](double x) { return std::exp(x); };

  const auto outcome = laggard::compute(cluster, code, f, {{0.1}, {0.7}, {0.2}, {0.9}});

  std::cout << "exp(0.7) is about " << outcome.outputs(1, 0) << '\n';
  return std::abs(outcome.outputs(1, 0) - f(0.7)) < 1e-2 ? 0 : 1;
}
