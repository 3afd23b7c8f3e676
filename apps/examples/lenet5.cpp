// Classifies 20 images on 100 unreliable workers, in real time, through a future.
#include <algorithm>
#include <future>
#include <iostream>

#include <laggard/laggard.hpp>

#include <boost/asio/use_future.hpp>

int main() {
  using namespace std::chrono_literals;
  namespace asio = boost::asio;

  laggard::Cluster cluster({.workers = 100, .delay = laggard::parse_delay("pareto:5ms,1.5")});
  const laggard::Letcc code({.points = 20, .workers = 100});
  const laggard::Lenet5 model;
  const laggard::Matrix inputs(laggard::Lenet5::sample_images().view().slice(0, 20));

  std::future<laggard::Outcome> pending = laggard::async_compute(
      cluster, code, model, inputs, {.deadline = 1s, .wait_for = 90}, asio::use_future);
  const laggard::Outcome outcome = pending.get();
  if (!outcome.has_answer()) return 1;

  std::cout << outcome.arrived.size() << " replies in " << outcome.latency / 1.0ms << " ms:";
  for (std::size_t k = 0; k < inputs.rows(); ++k) {
    const auto logits = outcome.outputs.row(k);
    std::cout << ' ' << std::ranges::max_element(logits) - logits.begin();
  }
  std::cout << '\n';
}
