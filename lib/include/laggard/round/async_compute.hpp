#pragma once

// Boost 1.74's awaitable.hpp uses std::exchange without including this.
#include <utility>

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include <boost/asio/associated_executor.hpp>
#include <boost/asio/async_result.hpp>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/version.hpp>

// Asio is compiled into both the library and the program, and a mix of two versions crashes.
#if defined(LAGGARD_DETAIL_BOOST) && LAGGARD_DETAIL_BOOST != BOOST_VERSION / 100 % 1000
#error "Laggard was built with another Boost; use that one, or build Laggard again with this one"
#endif

// Cancellation slots came with Boost 1.77.
#if BOOST_ASIO_VERSION >= 102000
#define LAGGARD_HAS_CANCELLATION_SLOTS 1
#include <boost/asio/associated_cancellation_slot.hpp>
#endif

#include <laggard/round/compute.hpp>

namespace laggard {
namespace detail {

/// Keeps a completion handler until its round or its request is over.
template <class Handler>
class WaitingHandler {
 public:
  using Loop = boost::asio::io_context::executor_type;

  WaitingHandler(Handler handler, const Loop& loop)
      : handler_(std::move(handler)), work_(boost::asio::get_associated_executor(handler_, loop)) {}

  /// A token that is stopped by `token`, and by the handler's cancellation slot.
  [[nodiscard]] std::stop_token with_slot(std::stop_token token) {
#ifdef LAGGARD_HAS_CANCELLATION_SLOTS
    if (auto slot = boost::asio::get_associated_cancellation_slot(handler_); slot.is_connected()) {
      const std::stop_source source;
      auto stop = [source = source]() mutable { source.request_stop(); };
      forward_stop_.emplace(token, stop);
      slot.assign([stop](boost::asio::cancellation_type type) mutable {
        using enum boost::asio::cancellation_type;
        // Total cancellation must leave no trace, and workers may have computed already.
        if ((type & (terminal | partial)) != none) stop();
      });
      return source.get_token();
    }
#endif
    return token;
  }

  template <class Result>
  void complete(std::exception_ptr error, Result result) {
    boost::asio::dispatch(work_.get_executor(),
                          [handler = std::move(handler_), error = std::move(error),
                           result = std::move(result)]() mutable {
#ifdef LAGGARD_HAS_CANCELLATION_SLOTS
                            boost::asio::get_associated_cancellation_slot(handler).clear();
#endif
                            std::move(handler)(std::move(error), std::move(result));
                          });
    work_.reset();
  }

 private:
  Handler handler_;
  boost::asio::executor_work_guard<boost::asio::associated_executor_t<Handler, Loop>> work_;
  std::optional<std::stop_callback<std::function<void()>>> forward_stop_;
};

struct InitiateRound {
  /// Token adapters such as `cancel_after` put their timer on this executor.
  using executor_type = boost::asio::io_context::executor_type;
  [[nodiscard]] executor_type get_executor() const { return cluster->context().get_executor(); }

  template <class Handler>
  void operator()(Handler handler, RoundRequest request) const {
    // It is shared because a std::function must be copyable, and a handler need not be.
    auto waiting = std::make_shared<WaitingHandler<Handler>>(std::move(handler), get_executor());
    request.options.stop_token = waiting->with_slot(std::move(request.options.stop_token));
    start_round(*cluster, std::move(request), [waiting](std::exception_ptr error, Outcome outcome) {
      waiting->complete(std::move(error), std::move(outcome));
    });
  }

  Cluster* cluster;
};

}  // namespace detail

/// As `compute`, with any Asio completion token for `void(std::exception_ptr, Outcome)`: a
/// callback, `use_future` or `use_awaitable`.
///
/// The round owns all that it was given. It completes exactly once, even on shutdown, and never
/// inside this call. The handler runs on its own executor, by default the cluster's loop.
///
/// With Boost 1.77 or later, a terminal or partial cancellation on the token's slot acts as the
/// stop token does: the round ends with what has arrived, and its stop reason is `cancelled`.
template <class CompletionToken>
auto async_compute(Cluster& cluster, Scheme scheme, Function f, Matrix inputs, RoundOptions options,
                   CompletionToken&& token) {
  return boost::asio::async_initiate<CompletionToken, void(std::exception_ptr, Outcome)>(
      detail::InitiateRound{&cluster}, token,
      detail::RoundRequest{std::move(scheme), std::move(f), std::move(inputs), std::move(options)});
}

}  // namespace laggard
