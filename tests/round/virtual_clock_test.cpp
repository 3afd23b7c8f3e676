// The rules of a round, to the nanosecond.
#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include <laggard/codes/letcc.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;
using Workers = std::vector<std::size_t>;
using Fate = TaskRecord::Fate;

TEST_CASE("each stop rule stops at its moment") {
  Cluster cluster(scripted({30, 10, 20, 40}));
  SECTION("all") {
    const Outcome outcome = submit(cluster, 4).get();
    CHECK(outcome.stop_reason == StopReason::all);
    CHECK(outcome.latency == 40ms);
    CHECK(outcome.phases.collect == 40ms);
    CHECK(workers_of(outcome) == Workers{1, 2, 0, 3});
    CHECK(outcome.outputs(0, 0) == Approx(2));
    CHECK(outcome.clock == Clock::virtual_time);
  }
  SECTION("the first M") {
    const Outcome outcome = submit(cluster, 4, {.wait_for = 2}).get();
    CHECK(outcome.stop_reason == StopReason::wait_for);
    CHECK(outcome.latency == 20ms);
  }
  SECTION("the deadline, which a reply may meet exactly") {
    const Outcome outcome = submit(cluster, 4, {.deadline = 30ms}).get();
    CHECK(outcome.stop_reason == StopReason::deadline);
    CHECK(outcome.latency == 30ms);
    CHECK(workers_of(outcome) == Workers{1, 2, 0});
  }
}

TEST_CASE("the master learns of a lost reply only by not getting it") {
  Cluster cluster(scripted({5, -7}));
  const Outcome outcome = submit(cluster, 2, {.deadline = 50ms}).get();
  CHECK(outcome.latency == 50ms);
  CHECK(outcome.failed.empty());
  CHECK(outcome.timeline.at(1).fate == Fate::lost);
  CHECK(outcome.cost.worker_time / 1.0ms == Approx(12));
}

TEST_CASE("a round with no replies has no answer") {
  Cluster cluster(scripted({9, 9}));
  const Outcome outcome = submit(cluster, 2, {.deadline = 1ms, .output_width = 3}).get();
  CHECK(!outcome.has_answer());
  CHECK(outcome.status == std::vector{Status::missing});
  CHECK(std::isnan(outcome.outputs(0, 2)));
  CHECK(outcome.latency == 1ms);
}

TEST_CASE("a worker that goes wrong is a straggler with a reason") {
  Cluster cluster(scripted({1, 2, 3, 4, 5, 6}));
  const auto f = [](std::span<const double> x, const Task& task) -> std::vector<double> {
    if (task.worker == 0) throw std::domain_error("out of range");
    if (task.worker == 1) return {std::nan("")};
    if (task.worker == 2) return {-HUGE_VAL};
    if (task.worker == 3) return {1, 2};
    return {x[0]};
  };
  const Outcome outcome = submit(cluster, 6, {.wait_for = 2}, f, 7).get();

  CHECK(workers_of(outcome) == Workers{4, 5});
  CHECK(outcome.outputs(0, 0) == Approx(7));
  using Cause = Failure::Cause;
  std::vector<Cause> causes;
  for (const Failure& failure : outcome.failed) causes.push_back(failure.cause);
  CHECK(causes ==
        std::vector{Cause::threw, Cause::not_finite, Cause::not_finite, Cause::wrong_shape});
  CHECK(outcome.failed[0].message == "out of range");
  CHECK_THROWS_AS(std::rethrow_exception(outcome.failed[0].exception), std::domain_error);
}

TEST_CASE("ties follow a permutation that changes with the round") {
  Cluster cluster(scripted(std::vector(20, 5.0)));
  std::set<Workers> winners;
  std::vector<int> wins(20);
  for (int round = 0; round < 200; ++round) {
    const Workers workers = workers_of(submit(cluster, 20, {.wait_for = 10}).get());
    winners.insert(workers);
    for (const std::size_t worker : workers) ++wins[worker];
  }
  CHECK(winners.size() == 200);
  CHECK(std::ranges::min(wins) > 70);
  CHECK(std::ranges::max(wins) < 130);
}

TEST_CASE("a worker takes one task at a time, and its delay starts at dequeue") {
  Cluster cluster(scripted({10, 3}));
  SECTION("more tasks than workers") {
    const Outcome outcome = submit(cluster, 6).get();
    CHECK(workers_of(outcome) == Workers{1, 1, 1, 0, 0, 0});
    CHECK(outcome.latency == 30ms);
  }
  SECTION("two rounds in flight, each with its own replies") {
    cluster.pause();
    auto first = submit(cluster, 2, {}, twice, 1);
    auto second = submit(cluster, 2, {}, twice, 100);
    cluster.resume();
    const Outcome early = first.get();
    const Outcome late = second.get();
    CHECK(early.latency == 10ms);
    CHECK(early.outputs(0, 0) == Approx(2));
    CHECK(late.latency == 20ms);
    CHECK(late.outputs(0, 0) == Approx(200));
  }
}

TEST_CASE("service time comes from the draw, the cost, the bytes and the worker's slowness") {
  ClusterOptions options = scripted({10});
  options.link.bandwidth = 8000;
  options.faults = {.slow_share = 1, .slow_factor = 2};
  Cluster cluster(options);
  CHECK(submit(cluster, 1, {.task_cost = [](auto) { return 3; }}).get().latency ==
        (10ms * 3 + 1ms + 1ms) * 2);
}

TEST_CASE("cancelled stragglers free their workers, and others do not") {
  Cluster cluster(scripted({1, 100}));
  SECTION("cancelled") {
    const Outcome first = submit(cluster, 4, {.deadline = 10ms}).get();
    CHECK(first.cost.tasks_started == 3);
    CHECK(first.cost.worker_time / 1.0ms == Approx(12));
    CHECK(first.cost.bytes == (3 + 2) * sizeof(double));
    CHECK(submit(cluster, 2).get().latency == 100ms);
    CHECK(cluster.late_replies() == 0);
  }
  SECTION("left to finish") {
    const Outcome first = submit(cluster, 4, {.deadline = 10ms, .cancel = Cancel::never}).get();
    CHECK(first.cost.tasks_started == 4);
    CHECK(first.cost.worker_time / 1.0ms == Approx(202));
    CHECK(first.cost.bytes == (4 + 4) * sizeof(double));
    const Outcome second = submit(cluster, 2, {}, twice, 50).get();
    CHECK(second.latency == 290ms);
    CHECK(second.outputs(0, 0) == Approx(100));
    CHECK(cluster.late_replies() == 2);
  }
}

TEST_CASE("a full mailbox refuses the task") {
  ClusterOptions options = scripted({10});
  options.mailbox = 2;
  Cluster cluster(options);
  const Outcome outcome = submit(cluster, 5).get();
  CHECK(outcome.arrived.size() == 3);
  REQUIRE(outcome.failed.size() == 2);
  CHECK(outcome.failed[0].cause == Failure::Cause::mailbox_full);
}

TEST_CASE("the virtual clock can be stepped, and a round ended at any step") {
  Cluster cluster(scripted({10, 20, 30}));
  cluster.pause();
  std::stop_source source;
  auto pending = submit(cluster, 3, {.stop_token = source.get_token()});

  const int steps = GENERATE(0, 1, 2, 3);  // the start, then two replies
  for (int step = 0; step < steps; ++step) REQUIRE(cluster.step());
  const int replies = std::max(steps - 1, 0);
  CHECK(cluster.now() == replies * 10ms);

  const bool shut_down = GENERATE(false, true);
  if (shut_down) {
    cluster.shutdown();
  } else {
    source.request_stop();
  }
  const Outcome outcome = pending.get();
  CHECK(outcome.stop_reason == (shut_down ? StopReason::shutdown : StopReason::cancelled));
  CHECK(std::ssize(outcome.arrived) == replies);
  CHECK(!cluster.step());
}

TEST_CASE("a virtual run is the same on any number of threads") {
  const auto run = [](std::size_t threads) {
    Cluster cluster({.workers = 50,
                     .delay = parse_delay("pareto:5ms,1.5"),
                     .faults = {.drop = 0.1},
                     .clock = Clock::virtual_time,
                     .executor = asio_executor(threads)});
    std::vector<double> figures;
    for (int round = 0; round < 20; ++round) {
      const Outcome outcome =
          compute(cluster, Letcc({8, 50}), [](double x) { return std::sin(x); },
                  random_matrix(8, 2, round), {.deadline = 20ms, .wait_for = 40});
      figures.push_back(static_cast<double>(outcome.latency.count()));
      figures.push_back(outcome.outputs(3, 1));
    }
    return figures;
  };
  CHECK(run(1) == run(8));
}

TEST_CASE("a delay model that throws fails its round, and not the cluster") {
  struct BrokenAtFirst final : DelayModel {
    [[nodiscard]] Draw draw(const DrawKey& key) const override {
      if (key.round == 0 && key.worker == 1) throw InputError("no draw for worker 1");
      return {1ms};
    }
  };
  ClusterOptions options = scripted({1, 1, 1});
  options.delay = std::make_shared<BrokenAtFirst>();
  options.clock = GENERATE(Clock::virtual_time, Clock::wall);
  Cluster cluster(options);
  CHECK_REFUSED(submit(cluster, 3, {.deadline = 1h}).get(), "no draw for worker 1");
  CHECK(submit(cluster, 3, {.deadline = 1h}).get().arrived.size() == 3);
}

TEST_CASE("bad arguments are refused") {
  CHECK_REFUSED(Cluster({}), "workers must be from 1");
  Cluster cluster(scripted({1, 1}));
  CHECK_REFUSED(submit(cluster, 2, {.wait_for = 3}).get(), "only 2 tasks");
  CHECK_REFUSED(submit(cluster, 2, {.deadline = -1ms}).get(), "deadline");
  CHECK_REFUSED(submit(cluster, 2, {}, twice, std::nan("")).get(), "input 0 holds NaN");
  CHECK(submit(cluster, 2).get().has_answer());
}
