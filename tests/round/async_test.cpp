#include <laggard/round/async_compute.hpp>

#include <atomic>
#include <stdexcept>
#include <thread>

#include <boost/asio/bind_executor.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/use_future.hpp>

#include "support/catch.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;
namespace asio = boost::asio;

namespace {

Bacc code() { return Bacc({.points = 1, .workers = 3}); }
Matrix input(double x) { return {{x}}; }

ClusterOptions on_either_clock() {
  ClusterOptions options = scripted({1, 2, 3});
  options.clock = GENERATE(Clock::wall, Clock::virtual_time);
  return options;
}

}  // namespace

TEST_CASE("a future gets the outcome or the error") {
  Cluster cluster(on_either_clock());
  auto good = async_compute(cluster, code(), twice, input(4), {.deadline = 1h}, asio::use_future);
  auto bad = async_compute(cluster, code(), twice, Matrix(2, 1), {}, asio::use_future);
  CHECK(good.get().outputs(0, 0) == Approx(8));
  CHECK_REFUSED(bad.get(), "1 to 1 inputs");
}

TEST_CASE("a callback runs on the caller's context, whose run lasts as long as the round") {
  asio::io_context context;
  Cluster cluster(context, on_either_clock());
  int calls = 0;
  async_compute(cluster, code(), twice, input(4), {.deadline = 1h},
                [&, only_moves = std::make_unique<int>()](const std::exception_ptr& error,
                                                          const Outcome& outcome) {
                  ++calls;
                  CHECK(!error);
                  CHECK(outcome.arrived.size() == 3);
                  CHECK(context.get_executor().running_in_this_thread());
                  CHECK_REFUSED(compute(cluster, code(), twice, input(1)), "would block the loop");
                });
  CHECK(calls == 0);
  context.run();
  CHECK(calls == 1);
}

TEMPLATE_TEST_CASE("the caller may read an error that the loop is the last to let go of", "",
                   InputError, std::runtime_error, std::invalid_argument) {
  // Relaxed, so that only the error's reference count orders the reading before the destruction.
  std::atomic<bool> read = false;
  Cluster cluster(scripted({1, 2, 3}));
  const auto no_cost = [](std::span<const double>) -> double { throw TestType("no cost"); };
  std::promise<void> promise;
  std::future<void> future = promise.get_future();
  async_compute(cluster, code(), twice, input(4), {.task_cost = no_cost},
                [&read, promise = std::move(promise)](const std::exception_ptr& error,
                                                      const Outcome&) mutable {
                  promise.set_exception(error);
                  while (!read.load(std::memory_order_relaxed)) std::this_thread::yield();
                });
  CHECK_THROWS_WITH(future.get(), "no cost");
  read.store(true, std::memory_order_relaxed);
}

TEST_CASE("a handler runs on its own executor") {
  Cluster cluster(on_either_clock());
  asio::io_context elsewhere;
  bool ran_there = false;
  async_compute(cluster, code(), twice, input(4), {},
                asio::bind_executor(elsewhere, [&](const std::exception_ptr&, const Outcome&) {
                  ran_there = elsewhere.get_executor().running_in_this_thread();
                }));
  elsewhere.run();
  CHECK(ran_there);
}

TEST_CASE("several threads may run the caller's context") {
  asio::io_context context;
  Cluster cluster(context, on_either_clock());
  std::atomic<int> right = 0;
  for (int i = 0; i < 20; ++i) {
    async_compute(cluster, code(), twice, input(i), {.deadline = 1h},
                  [&right, i](const std::exception_ptr&, const Outcome& outcome) {
                    right += outcome.outputs(0, 0) == Approx(2 * i) ? 1 : 0;
                  });
  }
  std::thread other([&] { context.run(); });
  context.run();
  other.join();
  CHECK(right == 20);
}

TEST_CASE("a cluster may go before its context has run") {
  asio::io_context context;
  std::future<Outcome> pending;
  {
    Cluster cluster(context, on_either_clock());
    pending = async_compute(cluster, code(), twice, input(4), {}, asio::use_future);
  }
  context.run();
  CHECK(pending.get().stop_reason == StopReason::shutdown);
}

TEST_CASE("a handler may destroy its cluster") {
  auto cluster = std::make_unique<Cluster>(scripted({1, 2, 3}));
  std::promise<void> submitted;
  const auto destroyed = std::make_shared<std::promise<void>>();
  async_compute(*cluster, code(), twice, input(4), {},
                [&, destroyed](const std::exception_ptr&, const Outcome&) {
                  submitted.get_future().wait();
                  cluster.reset();
                  destroyed->set_value();
                });
  submitted.set_value();
  destroyed->get_future().wait();
  CHECK(cluster == nullptr);
}

#ifdef BOOST_ASIO_HAS_CO_AWAIT
TEST_CASE("a coroutine awaits one round after another") {
  asio::io_context context;
  Cluster cluster(context, on_either_clock());
  double x = 1;
  const auto double_thrice = [&]() -> asio::awaitable<void> {
    for (int i = 0; i < 3; ++i) {
      const Outcome outcome = co_await async_compute(cluster, code(), twice, input(x),
                                                     {.deadline = 1h}, asio::use_awaitable);
      x = outcome.outputs(0, 0);
    }
  };
  asio::co_spawn(context, double_thrice, asio::detached);
  context.run();
  CHECK(x == Approx(8));
}
#endif
