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
  const laggard::Matrix x{{0.1}, {0.7}, {0.2}, {0.9}};

  const auto outcome = laggard::compute(
      cluster, code, [](double v) { return std::exp(v); }, x);

  for (std::size_t k = 0; k < x.rows(); ++k) {
    std::cout << "exp(" << x(k, 0) << ") is about " << outcome.outputs(k, 0) << '\n';
    if (std::abs(outcome.outputs(k, 0) - std::exp(x(k, 0))) > 1e-2) return 1;
  }
}
