// Real threads and timers. Nothing here depends on how fast the host is: times have lower bounds
// only, and order comes from latches.
#include <latch>
#include <thread>

#include "core/purpose.hpp"
#include "support/catch.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;
using Input = std::span<const double>;

namespace {

ClusterOptions on_the_wall(std::vector<double> ms) {
  ClusterOptions options = scripted(std::move(ms));
  options.clock = Clock::wall;
  return options;
}

}  // namespace

TEST_CASE("a reply takes at least its delay, and the phases add up") {
  Cluster cluster(on_the_wall({20, 5}));
  const Outcome outcome = submit(cluster, 2, {.deadline = 1h}).get();
  CHECK(outcome.stop_reason == StopReason::all);
  CHECK(outcome.phases.collect >= 20ms);
  CHECK(outcome.phases.encode + outcome.phases.collect + outcome.phases.decode == outcome.latency);
  CHECK_REFUSED(cluster.step(), "only the virtual clock");
}

TEST_CASE("a loop that gets up early for a deadline does not stop early") {
  Cluster cluster(on_the_wall({0, 1e6}));
  for (int round = 0; round < 50; ++round) {
    const Outcome outcome = submit(cluster, 2, {.deadline = 1ms}).get();
    CHECK(outcome.stop_reason == StopReason::deadline);
    CHECK(outcome.phases.encode + outcome.phases.collect >= 1ms);
  }
}

TEST_CASE("delays are timers, so far more workers than threads wait at once") {
  // One after another, these would take over half an hour.
  Cluster cluster(on_the_wall(std::vector(20'000, 100.0)));
  CHECK(submit(cluster, 20'000, {.deadline = 5min}).get().arrived.size() == 20'000);
}

TEST_CASE("a reply is held up if its computation outlasts a delay") {
  Cluster cluster(on_the_wall({0, 1}));
  const auto slow = [](double x) {
    std::this_thread::sleep_for(2ms);
    return x;
  };
  CHECK(submit(cluster, 2, {.deadline = 1h}, slow).get().held_up_replies == 1);
}

TEST_CASE("an answer does not wait for a straggler's f, which sees its stop token") {
  const auto saw_stop = std::make_shared<std::promise<bool>>();
  const auto answered = std::make_shared<std::latch>(1);
  const auto started = std::make_shared<std::latch>(1);
  Cluster cluster(on_the_wall({1e-5}));
  std::stop_source source;
  auto pending = submit(cluster, 1, {.deadline = 1h, .stop_token = source.get_token()},
                        [=](Input, const Task& task) {
                          started->count_down();
                          answered->wait();
                          while (!task.stop_token.stop_requested()) std::this_thread::yield();
                          saw_stop->set_value(task.input[0] == 1);
                          return 0;
                        });
  started->wait();
  source.request_stop();
  const Outcome outcome = pending.get();
  answered->count_down();
  CHECK(outcome.stop_reason == StopReason::cancelled);
  CHECK(outcome.held_up_replies == 1);
  CHECK(saw_stop->get_future().get());
}

TEST_CASE("the deadline does not wait for the executor, and a job may outlive its cluster") {
  const auto executor = std::make_shared<ManualExecutor>();
  {
    Cluster cluster({.workers = 3, .executor = executor, .shutdown_wait = 1ms});
    Outcome outcome;
    // On a slow host, encoding may use up the deadline before any job is made.
    for (auto deadline = 5ms; outcome.timeline.empty(); deadline *= 2) {
      outcome = submit(cluster, 3, {.deadline = deadline}).get();
    }
    CHECK(outcome.stop_reason == StopReason::deadline);
    CHECK(!outcome.has_answer());
  }
  REQUIRE(executor->jobs.size() == 3);
  CHECK(executor->jobs[0].task().input[0] == Approx(1));
  executor->jobs[0].run();
  executor->jobs[1].reply({1});
}

TEST_CASE("an executor that drops its jobs or throws fails them") {
  struct Broken : Executor {
    void submit(std::vector<Job>) override { throw Error("no"); }
  };
  Cluster cluster({.workers = 2, .executor = std::make_shared<Broken>()});
  const Outcome outcome = submit(cluster, 2, {.deadline = 1h}).get();
  REQUIRE(outcome.failed.size() == 2);
  CHECK(outcome.failed[0].message == "the executor dropped the task");
}

TEST_CASE("shutdown at any moment completes every round once, with its own replies") {
  const Clock clock = GENERATE(Clock::wall, Clock::virtual_time);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    RandomStream random(seed, Purpose::inputs);
    std::vector<std::future<Outcome>> rounds;
    {
      Cluster cluster({.workers = 8,
                       .delay = parse_delay("exp:200us"),
                       .faults = {.drop = 0.2},
                       .clock = clock,
                       .seed = seed,
                       .executor = test_executor()});
      const std::jthread other([&cluster, pause = random.below(2000) * 1us] {
        std::this_thread::sleep_for(pause);
        cluster.shutdown();
      });
      for (int i = 0; i < 10; ++i) {
        const Cancel cancel = random.below(2) == 0 ? Cancel::at_stop : Cancel::never;
        rounds.push_back(submit(cluster, 12, {.deadline = 1ms, .cancel = cancel}, twice, i));
        std::this_thread::sleep_for(random.below(200) * 1us);
      }
    }
    for (int i = 0; i < 10; ++i) {
      REQUIRE(rounds[i].wait_for(0s) == std::future_status::ready);
      const Outcome outcome = rounds[i].get();
      if (outcome.has_answer()) REQUIRE(outcome.outputs(0, 0) == Approx(2 * i));
    }
  }
}
