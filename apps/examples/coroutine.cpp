// Awaits rounds from a coroutine, on the program's own io_context.
#include <laggard/laggard.hpp>

#include <cmath>
#include <iostream>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace asio = boost::asio;

namespace {

/// Applies the cosine three times over, a round each.
asio::awaitable<double> iterate(laggard::Cluster& cluster, laggard::Matrix x) {
  const laggard::Scheme scheme = laggard::Kriging({.points = x.rows(), .workers = 40});
  const laggard::Function cosine = [](double value) { return std::cos(value); };
  const laggard::RoundOptions options{.deadline = std::chrono::seconds(30)};
  for (int round = 0; round < 3; ++round) {
    const laggard::Outcome outcome =
        co_await laggard::async_compute(cluster, scheme, cosine, x, options, asio::use_awaitable);
    std::cout << outcome.arrived.size() << " replies were enough\n";
    x = outcome.outputs;
  }
  co_return x(0, 0);
}

}  // namespace

int main() {
  asio::io_context context;
  laggard::Cluster cluster(context, {.workers = 40, .delay = laggard::parse_delay("exp:2ms")});

  double result = 0;
  asio::co_spawn(context, iterate(cluster, {{0.1}, {0.5}, {0.9}}),
                 [&](const std::exception_ptr& error, double value) {
                   if (error) std::rethrow_exception(error);
                   result = value;
                 });
  context.run();
  return std::abs(result - std::cos(std::cos(std::cos(0.1)))) < 1e-9 ? 0 : 1;
}
