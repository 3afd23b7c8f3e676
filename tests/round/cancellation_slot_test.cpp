#include <laggard/round/async_compute.hpp>

#ifdef LAGGARD_HAS_CANCELLATION_SLOTS
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/use_future.hpp>
#if __has_include(<boost/asio/cancel_after.hpp>)
#include <boost/asio/cancel_after.hpp>
#endif

#include "support/catch.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;

TEST_CASE("a cancellation slot ends a round with what it has, beside the stop token") {
  using enum boost::asio::cancellation_type;
  const auto type = GENERATE(terminal, partial, total, none);
  boost::asio::io_context context;
  Cluster cluster(context, scripted({1, 100}));
  boost::asio::cancellation_signal signal;
  std::stop_source source;
  Outcome outcome;
  async_compute(cluster, Bacc({1, 2}), twice, {{4}}, {.stop_token = source.get_token()},
                boost::asio::bind_cancellation_slot(signal.slot(),
                                                    [&](const std::exception_ptr&, Outcome result) {
                                                      outcome = std::move(result);
                                                    }));
  cluster.call_at(5ms, [&] { signal.emit(type); });
  cluster.call_at(7ms, [&] { source.request_stop(); });
  context.run();
  CHECK(outcome.stop_reason == StopReason::cancelled);
  CHECK(outcome.latency == (type == terminal || type == partial ? 5ms : 7ms));
  CHECK(outcome.outputs(0, 0) == Approx(8));
  CHECK(!signal.slot().has_handler());
}

#if __has_include(<boost/asio/cancel_after.hpp>)
TEST_CASE("cancel_after ends a slow round, and leaves a quick one alone") {
  const bool slow = GENERATE(false, true);
  ClusterOptions options = scripted({slow ? 1e7 : 0});
  options.clock = Clock::wall;
  Cluster cluster(options);
  auto pending =
      async_compute(cluster, Bacc({1, 1}), twice, {{4}}, {.deadline = 1h},
                    boost::asio::cancel_after(slow ? Duration(5ms) : 1h, boost::asio::use_future));
  CHECK(pending.get().stop_reason == (slow ? StopReason::cancelled : StopReason::all));
}
#endif
#endif
