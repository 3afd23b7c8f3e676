#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <vector>

#include <laggard/codes/bacc.hpp>
#include <laggard/round/compute.hpp>

inline double twice(double x) { return 2 * x; }

/// A round that sends one task to each of `workers` workers, and waits for them all.
inline std::future<laggard::Outcome> submit(laggard::Cluster& cluster, std::size_t workers,
                                            laggard::RoundOptions options = {},
                                            laggard::Function f = twice, double input = 1) {
  const auto promise = std::make_shared<std::promise<laggard::Outcome>>();
  auto future = promise->get_future();
  laggard::detail::start_round(
      cluster, {laggard::Bacc({1, workers}), std::move(f), {{input}}, std::move(options)},
      [promise](const std::exception_ptr& error, laggard::Outcome outcome) {
        if (error) return promise->set_exception(error);
        promise->set_value(std::move(outcome));
      });
  return future;
}

/// In order of arrival.
inline std::vector<std::size_t> workers_of(const laggard::Outcome& outcome) {
  std::vector<std::size_t> workers;
  workers.reserve(outcome.arrived.size());
  for (const laggard::Arrival& arrival : outcome.arrived) workers.push_back(arrival.worker);
  return workers;
}
