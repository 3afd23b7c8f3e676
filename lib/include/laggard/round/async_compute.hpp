#pragma once

// Boost 1.74's awaitable.hpp uses std::exchange without including this.
#include <utility>

#include <exception>
#include <memory>

#include <boost/asio/associated_executor.hpp>
#include <boost/asio/async_result.hpp>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

#include <laggard/round/compute.hpp>

namespace laggard {

/// As `compute`, with any Asio completion token for `void(std::exception_ptr, Outcome)`: a
/// callback, `use_future` or `use_awaitable`.
///
/// The round owns all that it was given. It completes exactly once, even on shutdown, and never
/// inside this call. The handler runs on its own executor, by default the cluster's loop.
template <class CompletionToken>
auto async_compute(Cluster& cluster, Scheme scheme, Function f, Matrix inputs, RoundOptions options,
                   CompletionToken&& token) {
  namespace asio = boost::asio;
  auto initiate = [&cluster](auto handler, auto request) {
    const auto executor = asio::get_associated_executor(handler, cluster.context().get_executor());
    // Shared, because a std::function must be copyable and a handler need not be.
    auto waiting =
        std::make_shared<std::pair<decltype(handler), decltype(asio::make_work_guard(executor))>>(
            std::move(handler), asio::make_work_guard(executor));
    detail::start_round(
        cluster, std::move(request),
        [executor, waiting](std::exception_ptr error, Outcome outcome) {
          asio::dispatch(executor, [handler = std::move(waiting->first), error = std::move(error),
                                    outcome = std::move(outcome)]() mutable {
            std::move(handler)(std::move(error), std::move(outcome));
          });
          waiting->second.reset();
        });
  };
  return asio::async_initiate<CompletionToken, void(std::exception_ptr, Outcome)>(
      initiate, token,
      detail::RoundRequest{std::move(scheme), std::move(f), std::move(inputs), std::move(options)});
}

}  // namespace laggard
