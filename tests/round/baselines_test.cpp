#include <algorithm>
#include <cmath>
#include <map>

#include "core/units.hpp"
#include "round/schemes.hpp"
#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;
using Workers = std::vector<std::size_t>;

namespace {

Outcome one_round(Cluster& cluster, const SchemeOptions& scheme, Function f = twice) {
  return compute(cluster, make_scheme(scheme), std::move(f), random_matrix(scheme.points, 1, 1));
}

ClusterOptions simulated(std::size_t workers, std::string_view delay, double drop = 0) {
  return {.workers = workers,
          .delay = parse_delay(delay),
          .faults = {.drop = drop},
          .clock = Clock::virtual_time,
          .executor = test_executor()};
}

}  // namespace

TEST_CASE("uncoded waits for the slowest of K: the mean times the K-th harmonic number") {
  constexpr int rounds = 2000;
  Cluster cluster(simulated(12, "exp:5ms"));
  double mean = 0;
  for (int i = 0; i < rounds; ++i) mean += to_ms(one_round(cluster, {"uncoded", 4, 12}).latency);
  // The variance of the maximum is μ² Σ 1/k².
  const double error = 5 * std::sqrt((1 + 1. / 4 + 1. / 9 + 1. / 16) / rounds);
  CHECK(mean / rounds == Approx(5 * (1 + 1. / 2 + 1. / 3 + 1. / 4)).margin(3.5 * error));
}

TEST_CASE("replicate loses an input with probability p to the number of copies") {
  constexpr int inputs = 500 * 10;
  Cluster cluster(simulated(30, "exp:5ms", 0.5));
  double missing = 0;
  for (int i = 0; i < inputs / 10; ++i) {
    missing += static_cast<double>(
        std::ranges::count(one_round(cluster, {"replicate", 10, 30}).status, Status::missing));
  }
  CHECK(missing / inputs == Approx(0.125).margin(3.5 * std::sqrt(0.125 * 0.875 / inputs)));
}

TEST_CASE("the baselines stop as soon as every input has an answer") {
  Cluster cluster(scripted({50, 4, 3, 60, 70, -1}));
  const Outcome copies = one_round(cluster, {"replicate", 2, 6});
  CHECK(copies.stop_reason == StopReason::enough);
  CHECK(copies.latency == 4ms);

  const Outcome uncoded = one_round(cluster, {"uncoded", 2, 6});
  CHECK(workers_of(uncoded) == Workers{0, 3});
  CHECK(uncoded.cost.tasks_started == 2);
}

TEST_CASE("hedge backs up only what is late, across the cluster") {
  const SchemeOptions hedge{.scheme = "hedge", .points = 2, .workers = 6, .hedge_after = "10ms"};
  SECTION("a late task") {
    Cluster cluster(scripted({50, 1, 1, 2, 7, 1}));
    const Outcome outcome = one_round(cluster, hedge);
    CHECK(workers_of(outcome) == Workers{3, 4});
    CHECK(outcome.latency == 17ms);
    CHECK(outcome.timeline.at(2).attempt == 1);
    CHECK(outcome.cost.tasks_started == 3);
  }
  SECTION("a failed task, at once") {
    Cluster cluster(scripted({3, 1, 1, 2, 4, 1}));
    const auto f = [](std::span<const double> x, const Task& task) {
      return task.worker == 0 ? std::nan("") : x[0];
    };
    CHECK(one_round(cluster, hedge, f).latency == 7ms);
  }
  SECTION("with no spare worker, on one that has finished") {
    Cluster cluster(scripted({50, 2}));
    CHECK(one_round(cluster, {.scheme = "hedge", .points = 2, .workers = 2, .hedge_after = "10ms"})
              .latency == 12ms);
  }
}

TEST_CASE("every scheme faces the same stragglers") {
  std::map<std::size_t, Duration> times;
  for (const char* scheme : {"bacc", "letcc", "replicate", "uncoded"}) {
    Cluster cluster(simulated(40, "exp:5ms", 0.3));
    const Outcome outcome = one_round(cluster, {scheme, 10, 40});
    const bool is_first = times.empty();
    for (const Arrival& arrival : outcome.arrived) {
      if (is_first) times[arrival.worker] = arrival.at;
      CHECK(times.at(arrival.worker) == arrival.at);
    }
    CHECK(!outcome.arrived.empty());
  }
}
