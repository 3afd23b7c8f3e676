// Which workers a round gets, and what it keeps of their replies.
#include <cmath>
#include <set>

#include <laggard/codes/letcc.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/round/async_compute.hpp>
#include <laggard/round/balance.hpp>
#include <laggard/round/hedge.hpp>

#include <boost/asio/use_future.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;

namespace {

using Placements = std::vector<std::vector<std::size_t>>;

/// Submits `count` rounds of plain tasks at one instant.
std::vector<Outcome> run_together(const ClusterOptions& options, std::size_t count,
                                  std::size_t tasks,
                                  const Scheme::PolicyFactory& policy = nullptr) {
  Cluster cluster(options);
  cluster.pause();
  std::vector<std::future<Outcome>> pending(count);
  for (auto& round : pending) {
    round = async_compute(cluster, Scheme(Replication({tasks, tasks}), policy), twice,
                          Matrix(tasks, 1), {}, boost::asio::use_future);
  }
  cluster.resume();
  std::vector<Outcome> outcomes(count);
  std::ranges::transform(pending, outcomes.begin(), &std::future<Outcome>::get);
  return outcomes;
}

Placements placements(const std::vector<Outcome>& outcomes) {
  Placements all;
  for (const Outcome& outcome : outcomes) {
    all.emplace_back();
    for (const TaskRecord& task : outcome.timeline) all.back().push_back(task.worker);
  }
  return all;
}

}  // namespace

TEST_CASE("overlapping rounds take idle workers, evenly spaced, before any worker gets a queue") {
  ClusterOptions options = scripted(std::vector(6, 10.0));
  // Tasks that are still on the link count too.
  options.link.latency = GENERATE(0ms, 3ms);
  CHECK(placements(run_together(options, 4, 2)) == Placements{{0, 3}, {1, 4}, {2, 5}, {0, 3}});
}

TEST_CASE("every built-in policy uses idle workers") {
  using enum Balance::Rule;
  const std::vector policies{hedge(1s),           balance({in_turn}),
                             balance({dynamic}),  balance({priority}),
                             balance({adaptive}), balance({communication_aware})};
  const std::size_t which = GENERATE(range(0, 6));
  CAPTURE(which);
  for (const Outcome& outcome :
       run_together(scripted(std::vector(6, 10.0)), 3, 2, policies[which])) {
    CHECK(outcome.latency == 10ms);
  }
}

TEST_CASE("tasks beyond one a worker go to the least loaded") {
  const auto outcomes = run_together(scripted({10, 10, 10}), 3, 4);
  CHECK(placements(outcomes) == Placements{{0, 1, 2, 0}, {1, 2, 0, 1}, {2, 0, 1, 2}});
  CHECK(outcomes.back().latency == 40ms);
}

TEST_CASE("a backup avoids the workers that other rounds occupy") {
  // The first round's backup would go to worker 2, opposite its first, but the third round is
  // there.
  const auto outcomes = run_together(scripted({100, 100, 100, 1}), 3, 1, hedge(5ms));
  CHECK(placements(outcomes).front() == std::vector<std::size_t>{0, 3});
  CHECK(outcomes.front().latency == 6ms);
}

TEST_CASE("a round with a reply to every task waits for no copy and no timer, whatever its code") {
  const auto hedged = [](std::vector<double> ms, Duration after) {
    Cluster cluster(scripted(std::move(ms)));
    const Outcome outcome =
        compute(cluster, Scheme(Letcc({2, 3}), hedge(after)), twice, Matrix{{1}, {2}});
    CHECK(outcome.stop_reason == StopReason::all);
    return outcome.latency;
  };
  CHECK(hedged({-1, 1, 1, 1, 1, 1}, 5ms) == 6ms);
  CHECK(hedged({1, 1, 1, 1, 1, 1}, 500ms) == 1ms);
}

TEST_CASE("a worker whose task ends at this instant counts as idle") {
  Cluster cluster(scripted({10, 10}));
  std::vector<std::future<Outcome>> rounds(20);
  std::promise<void> all_submitted;
  cluster.pause();
  for (int i = 0; i < 20; ++i) cluster.call_at(i * 5ms, [&, i] { rounds[i] = submit(cluster, 1); });
  cluster.call_at(1s, [&] { all_submitted.set_value(); });
  cluster.resume();
  all_submitted.get_future().wait();
  for (auto& round : rounds) CHECK(round.get().latency == 10ms);
}

TEST_CASE("an outcome can keep its tasks and its replies, which name their workers") {
  Cluster cluster(scripted({3, -1, 2, 1}));
  const Matrix inputs = random_matrix(2, 3, 1);
  const Outcome outcome = compute(cluster, Letcc({2, 4}), twice, inputs, {.keep_replies = true});
  const std::vector<std::size_t> arrived{3, 2, 0};
  REQUIRE(workers_of(outcome) == arrived);
  const Encoding& encoding = outcome.encoding.value();
  for (std::size_t i = 0; i < arrived.size(); ++i) {
    CHECK(outcome.replies(i, 2) == 2 * encoding.tasks(arrived[i], 2));
  }
  CHECK(std::ranges::equal(encoding.decode(outcome.replies, arrived).outputs.values(),
                           outcome.outputs.values()));
  CHECK(!compute(cluster, Letcc({2, 4}), twice, inputs).encoding);
}

TEST_CASE("noise has its size, and differs between the tasks of one worker") {
  constexpr std::size_t tasks = 1000;
  ClusterOptions options = scripted({0, 0});
  options.faults.noise = 0.5;
  const Outcome outcome =
      run_together(options, 1, tasks, balance({.grain = GENERATE(1U, 10U)})).front();
  const auto values = outcome.outputs.values();
  CHECK(std::set(values.begin(), values.end()).size() == tasks);
  double squares = 0;
  for (const double value : values) squares += value * value;
  CHECK(std::sqrt(squares / tasks) == Approx(0.5).epsilon(0.1));
}
