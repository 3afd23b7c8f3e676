// Real threads and timers, for long and under too much load. No check depends on the host's speed.
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <deque>
#include <future>
#include <optional>

#include <laggard/round/async_compute.hpp>
#include <laggard/round/balance.hpp>
#include <laggard/round/hedge.hpp>

#include "core/text.hpp"
#include "faults/echo_code.hpp"
#include "faults/heap.hpp"
#include "faults/seeded.hpp"
#include "support/catch.hpp"
#include "support/runtime.hpp"

namespace laggard::simulation {
namespace {

using namespace std::chrono_literals;

/// A cluster whose worker 0, once it has a task, computes until the end and ignores cancellation.
class Soak {
 public:
  static constexpr std::size_t workers = 8;

  explicit Soak(ClusterOptions options) {
    options.workers = workers;
    // The default pool of a small host has one thread, which worker 0 would keep.
    options.executor = executor_;
    cluster_.emplace(options);
  }
  ~Soak() { end(); }

  /// Rounds are numbered from 0.
  std::future<Outcome> submit(RoundOptions options, Scheme::PolicyFactory policy = nullptr) {
    const auto f = [this, token = token_](std::span<const double> input, const Task& task) {
      if (task.worker == 0) ended_.wait(false);
      if (task.worker == 1 && task.round % 4 == 0) throw Error("the worker failed");
      return input[0];
    };
    const auto promise = std::make_shared<std::promise<Outcome>>();
    std::future<Outcome> future = promise->get_future();
    async_compute(*cluster_, Scheme(EchoCode(workers, {}, token_), std::move(policy)), f,
                  stamps(submitted_++, workers), std::move(options),
                  [promise](const std::exception_ptr& error, Outcome outcome) {
                    if (error) return promise->set_exception(error);
                    promise->set_value(std::move(outcome));
                  });
    return future;
  }

  void end() {
    ended_ = true;
    ended_.notify_all();
    cluster_.reset();
    executor_.reset();
  }

  /// How many functions, codes and decoders are alive. A round has one of each.
  [[nodiscard]] long objects() const { return token_.use_count() - 1; }
  static long objects_in(std::size_t rounds) { return 3 * static_cast<long>(rounds); }

 private:
  std::shared_ptr<void> token_ = std::make_shared<char>();
  std::atomic<bool> ended_ = false;
  std::size_t submitted_ = 0;
  std::shared_ptr<Executor> executor_ = asio_executor(3);
  std::optional<Cluster> cluster_;
};

/// Runs `count` rounds of every kind, several at a time, and returns how many had an answer.
std::size_t run_overlapping(Soak& soak, Dice& dice, std::size_t count) {
  constexpr std::size_t in_flight = 8;
  std::deque<std::pair<std::future<Outcome>, std::stop_source>> rounds;
  std::size_t answered = 0;
  while (count > 0 || !rounds.empty()) {
    for (; count > 0 && rounds.size() < in_flight; --count) {
      const std::stop_source source;
      RoundOptions options{.deadline = dice.ms_below(10), .stop_token = source.get_token()};
      if (dice.one_in(3)) options.wait_for = dice.from_1_to(Soak::workers);
      if (dice.one_in(4)) options.tolerance = 0.5;
      if (dice.one_in(4)) options.cancel = Cancel::never;
      std::vector<Scheme::PolicyFactory> policies{nullptr, hedge(1ms), balance({.grain = 2})};
      rounds.emplace_back(soak.submit(std::move(options), dice.take(policies)), source);
    }
    if (dice.one_in(5)) rounds[dice.below(rounds.size())].second.request_stop();
    const Outcome outcome = rounds.front().first.get();
    rounds.pop_front();
    if (!has_own_stamps(outcome, outcome.round)) FAIL("a stray reply in round " << outcome.round);
    if (outcome.has_answer()) ++answered;
  }
  return answered;
}

}  // namespace

TEST_CASE("memory stays flat, though rounds overlap and a worker ignores cancellation", "[soak]") {
  const char* chosen = std::getenv("LAGGARD_SOAK_ROUNDS");
  const std::size_t rounds = chosen != nullptr ? parse_count(chosen) : 3000;
  constexpr std::size_t mailbox = 4;
  Soak soak({.delay = parse_delay("exp:200us"), .faults = {.drop = 0.1}, .mailbox = mailbox});
  Dice dice(1);

  // What is alive at one moment is chance, so the least of several moments stands for a stage.
  std::size_t answered = 0;
  const auto least_heap_over = [&](std::size_t count) {
    constexpr std::size_t moments = 5;
    std::size_t least = SIZE_MAX;
    for (std::size_t i = 0; i < moments; ++i) {
      answered += run_overlapping(soak, dice, count / moments);
      least = std::min(least, heap_in_use());
      // A round that has ended lives on only in a worker's hands or mailbox, or on its way out.
      REQUIRE(soak.objects() <= Soak::objects_in(Soak::workers * (mailbox + 2)));
    }
    return least;
  };
  const std::size_t early = least_heap_over(rounds / 5);
  least_heap_over(rounds * 3 / 5);
  const std::size_t late = least_heap_over(rounds / 5);

  constexpr std::size_t slack = 128 << 10;
  CAPTURE(rounds, answered);
  CHECK(late <= early + slack);
  soak.end();
  CHECK(soak.objects() == 0);
}

TEST_CASE("tasks for a stuck worker fill its mailbox, and are then refused", "[soak]") {
  constexpr std::size_t mailbox = 3;
  Soak soak({.mailbox = mailbox});
  for (std::size_t i = 0; i <= mailbox; ++i) soak.submit({.deadline = 1h});

  // Nothing else lets a round end that has a task for worker 0.
  const Outcome refused = soak.submit({.deadline = 1h}).get();
  CHECK(refused.stop_reason == StopReason::all);
  const auto failure = std::ranges::find(refused.failed, std::size_t{0}, &Failure::worker);
  REQUIRE(failure != refused.failed.end());
  CHECK(failure->cause == Failure::Cause::mailbox_full);
  CHECK_THAT(failure->message, mentions("mailbox is full"));
}

TEST_CASE("a full cluster refuses a flood of rounds, keeps none of it, and recovers", "[soak]") {
  constexpr std::size_t max_rounds = 5;
  Soak soak({.max_rounds = max_rounds});
  std::stop_source source;
  std::vector<std::future<Outcome>> accepted;
  accepted.reserve(max_rounds);
  for (std::size_t i = 0; i < max_rounds; ++i) {
    accepted.push_back(soak.submit({.deadline = 1h, .stop_token = source.get_token()}));
  }

  for (int i = 0; i < 500; ++i) REQUIRE_THROWS_WITH(soak.submit({}).get(), mentions("overloaded"));
  CHECK(soak.objects() <= Soak::objects_in(max_rounds + 2));

  source.request_stop();
  for (auto& round : accepted) CHECK(round.get().stop_reason == StopReason::cancelled);
  CHECK(soak.submit({.deadline = 1h, .wait_for = 1}).get().has_answer());
}

}  // namespace laggard::simulation
