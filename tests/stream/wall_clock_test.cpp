// Real threads and timers. No check depends on the host's speed.
#include <laggard/stream/async_submit.hpp>

#include <atomic>
#include <optional>
#include <thread>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/use_future.hpp>

#include <laggard/codes/mds.hpp>

#include "support/catch.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;
namespace asio = boost::asio;

namespace {

asio::awaitable<void> double_thrice(Stream& stream, std::vector<double>& x) {
  const RequestOptions options;
  for (int i = 0; i < 3; ++i) {
    const Answer answer = co_await async_submit(stream, x, options, asio::use_awaitable);
    x = answer.output;
  }
}

}  // namespace

TEST_CASE("a request completes through any token, and an idle stream lets its context end") {
  const Clock clock = GENERATE(Clock::wall, Clock::virtual_time);
  asio::io_context context;
  Cluster cluster(context, {.workers = 2, .clock = clock, .executor = test_executor()});
  Stream stream(cluster, twice, {.deadline = 1h});

  std::vector<double> x{1};
  asio::co_spawn(context, double_thrice(stream, x), asio::detached);
  std::future<Answer> future = async_submit(stream, {5}, {}, asio::use_future);
  int refusals = 0;
  async_submit(stream, {1}, {.deadline = -1s},
               [&](const std::exception_ptr& error, const Answer&) { refusals += error ? 1 : 0; });
  CHECK(refusals == 0);
  context.run();
  CHECK(x == std::vector{8.0});
  CHECK(future.get().output == std::vector{10.0});
  CHECK(refusals == 1);
}

TEST_CASE("a stream and rounds take turns with the workers") {
  Cluster cluster({.workers = 2, .executor = test_executor()});
  Stream stream(cluster, twice, {.deadline = 1h});
  CHECK_REFUSED(submit(cluster, 2).get(), "a stream has this cluster's workers");
  CHECK_REFUSED(Stream(cluster, twice), "another stream");
  std::future<Answer> last = stream.submit({1});
  stream.close();
  CHECK(last.get().status == Status::exact);
  CHECK(submit(cluster, 2, {.deadline = 1h}).get().arrived.size() == 2);
}

TEST_CASE("a stream that has ended frees the workers, though its last callback is still running") {
  std::atomic<bool> answered = false;
  std::atomic<bool> released = false;
  Cluster cluster({.workers = 2, .executor = test_executor()});
  std::optional<Stream> stream(std::in_place, cluster, twice, StreamOptions{.deadline = 1h});
  stream->submit({1}, {}, [&](const std::exception_ptr&, const Answer&) {
    answered = true;
    answered.notify_one();
    released.wait(false);
  });
  answered.wait(false);
  GENERATE(false, true) ? stream.reset() : stream->close();
  CHECK_NOTHROW(Stream(cluster, twice));
  released = true;
  released.notify_one();
}

TEST_CASE("a worker that hangs costs only its own request") {
  const auto dispatch = GENERATE(DispatchRule::first_free, DispatchRule::round_robin);
  std::atomic<bool> released = false;
  const auto f = [&](std::span<const double> x, const Task& task) {
    if (task.worker == 0) released.wait(false);
    return x[0];
  };
  Cluster cluster({.workers = 3, .executor = asio_executor(3)});
  Stream stream(cluster, f, {.deadline = 1h, .dispatch = dispatch});
  std::future<Answer> first = stream.submit({0}, {.deadline = 20ms});
  std::vector<std::future<Answer>> others;
  for (int i = 1; i <= 30; ++i) others.push_back(stream.submit({1.0 * i}));
  CHECK(first.get().stop_reason == StopReason::deadline);
  for (int i = 1; auto& other : others) CHECK(other.get().output == std::vector{1.0 * i++});
  released = true;
  released.notify_all();
}

TEST_CASE("cancelling a request, or shutting down, tells f and completes the request") {
  std::atomic<int> running = 0;
  const auto f = [&](std::span<const double>, const Task& task) {
    ++running;
    while (!task.stop_token.stop_requested()) std::this_thread::yield();
    return --running;
  };
  auto cluster = std::make_unique<Cluster>(
      ClusterOptions{.workers = 2, .executor = asio_executor(2), .shutdown_wait = 1h});
  Stream stream(*cluster, f, {.deadline = 1h});
  std::stop_source source;
  std::future<Answer> cancelled = stream.submit({1}, {.stop_token = source.get_token()});
  std::future<Answer> left = stream.submit({1});
  std::future<Answer> held = stream.submit({1}, {.arrival = 1h});
  while (running < 2) std::this_thread::yield();

  source.request_stop();
  CHECK(cancelled.get().stop_reason == StopReason::cancelled);
  cluster.reset();
  CHECK(running == 0);
  CHECK(left.get().stop_reason == StopReason::shutdown);
  CHECK(held.get().stop_reason == StopReason::shutdown);
  CHECK_THROWS_WITH(stream.submit({1}), "the stream is closed");
}

TEST_CASE("threads flood a coded stream, and each request that it takes completes once") {
  Cluster cluster({.workers = 6,
                   .delay = parse_delay("exp:100us"),
                   .faults = {.drop = 0.1},
                   .executor = asio_executor(2)});
  Stream stream(cluster, Mds({3, 5, Mds::Linearity::known}), twice,
                {.deadline = 5ms, .hedge = Hedging{}, .max_queue = 20});
  std::atomic<std::size_t> taken = 0;
  std::atomic<std::size_t> completed = 0;
  std::atomic<std::size_t> wrong = 0;
  const auto flood = [&] {
    for (double x = 1; taken < 3000; ++x) {
      std::stop_source source;
      try {
        stream.submit({x}, {.stop_token = source.get_token()},
                      [&, x](const std::exception_ptr& error, const Answer& answer) {
                        const bool exact = answer.status == Status::exact;
                        if (error || (exact && std::abs(answer.output[0] - 2 * x) > 1e-7 * x))
                          ++wrong;
                        ++completed;
                      });
        if (++taken % 7 == 0) source.request_stop();
      } catch (const QueueFull&) {
        static_cast<void>(stream.stats());
      }
    }
  };
  std::thread other(flood);
  flood();
  other.join();
  stream.close();
  while (completed < taken) std::this_thread::yield();
  const StreamStats stats = stream.stats();
  CHECK(wrong == 0);
  CHECK(stats.open == 0);
  CHECK(stats.exact + stats.approximate + stats.missing + stats.cancelled == taken);
  CHECK(completed == taken);
}
