// Each time here is worked out by hand.

#include <laggard/codes/replication.hpp>
#include <laggard/round/balance.hpp>

#include "support/catch.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;
using enum Balance::Rule;

namespace {

/// A task for each cost, which is also its input.
Outcome run(const ClusterOptions& options, const std::vector<double>& costs, Balance rule,
            Function f = twice) {
  Cluster cluster(options);
  return compute(cluster, {Replication({costs.size(), costs.size()}), balance(std::move(rule))},
                 std::move(f), Matrix(MatrixView(costs.data(), costs.size(), 1)),
                 {.output_width = 1, .task_cost = [](auto input) { return input[0]; }});
}

std::vector<double> equal(std::size_t count) { return std::vector<double>(count, 1); }

ClusterOptions linked(std::size_t workers, const Link& link) {
  ClusterOptions options = scripted(std::vector<double>(workers, 1));
  options.link = link;
  return options;
}

}  // namespace

TEST_CASE("uneven tasks on two equal workers") {
  const ClusterOptions two = scripted({1, 1});
  const std::vector<double> costs{3, 1, 3, 1, 6};
  CHECK(run(two, costs, {in_turn}).latency == 3ms + 3ms + 6ms);
  // One does 3, 1 and 6, and the other 1 and 3; or the other takes the 6, also at 4 ms.
  CHECK(run(two, costs, {dynamic}).latency == 10ms);
  CHECK(run(two, costs, {priority}).latency == 6ms + 1ms);
  CHECK(run(two, costs, {communication_aware}).latency == 7ms);
  CHECK(run(two, costs, {.rule = priority, .priorities = {5, 4, 3, 2, 1}}).latency == 10ms);
}

TEST_CASE("equal tasks on a fast worker and a slow one") {
  ClusterOptions uneven = scripted({1, 1});
  uneven.faults = {.slow_share = 0.5, .slow_factor = 4.5};
  CHECK(run(uneven, equal(8), {in_turn}).latency == 4 * 4500us);
  // The slow one takes a second task at 4.5 ms, with two left; a forecast knows better.
  CHECK(run(uneven, equal(8), {dynamic}).latency == 9ms);
  CHECK(run(uneven, equal(8), {communication_aware}).latency == 7ms);
}

TEST_CASE("on demand, each batch pays a round trip, so there is a best grain") {
  const ClusterOptions far = linked(2, {.latency = 2ms});
  CHECK(run(far, equal(12), {dynamic, 1}).latency == 6 * (4ms + 1ms));
  CHECK(run(far, equal(12), {dynamic, 4}).latency == 2 * (4ms + 4ms));
  CHECK(run(far, equal(12), {dynamic, 6}).latency == 4ms + 6ms);
  CHECK(run(far, equal(12), {dynamic, 12}).latency == 4ms + 12ms);
  // Sent ahead, tasks wait in the mailbox instead.
  CHECK(run(far, equal(12), {in_turn}).latency == 4ms + 6ms);
  CHECK(run(far, equal(12), {communication_aware}).latency == 4ms + 6ms);
}

TEST_CASE("the adaptive grain grows from a probe, and shrinks towards the end") {
  const Outcome outcome = run(linked(1, {.latency = 1ms}), equal(37), {adaptive});
  std::vector<std::size_t> sizes;
  for (const TaskRecord& record : outcome.timeline) sizes.push_back(record.count);
  CHECK(sizes == std::vector<std::size_t>{1, 4, 16, 8, 4, 2, 1, 1});
  CHECK(outcome.latency == 37ms + 8 * 2ms);

  // It gives little to a worker that turns out slow.
  CHECK(run(scripted({1, 10}), equal(220), {adaptive}).latency < 210ms);
}

TEST_CASE("a shared link takes messages in turn, and own links take them side by side") {
  // A task or a reply is 8 bytes: 2 ms.
  CHECK(run(linked(4, {1ms, 4000}), equal(4), {in_turn}).latency == 3ms + 1ms + 3ms);
  const Outcome shared = run(linked(4, {1ms, 4000, true}), equal(4), {in_turn});
  CHECK(shared.latency == 4 * 2ms + 1ms + 1ms + 3ms);
  // The four replies left at 3, 5, 7 and 9 ms, and were back 4 ms later.
  CHECK(shared.phases.transfer == 6ms + 3ms);
  CHECK(shared.phases.compute == 1ms);
  CHECK(shared.phases.waiting == 3ms);

  // One worker keeps up with such a link, so a forecast needs no other.
  const Outcome planned = run(linked(4, {1ms, 4000, true}), equal(4), {communication_aware});
  CHECK(planned.latency == shared.latency);
  CHECK(workers_of(planned) == std::vector<std::size_t>(4, 0));
}

TEST_CASE("what a stopped round left on the link does not hold up the next") {
  Cluster cluster(linked(50, {0ms, 4000, true}));
  const Outcome first = submit(cluster, 50, {.wait_for = 2}).get();
  CHECK(first.latency == 2 * 2ms + 1ms + 2ms);
  CHECK(first.cost.tasks_started == 3);
  CHECK(submit(cluster, 50, {.wait_for = 2}).get().latency == first.latency);
}

TEST_CASE("nor does it hold up a round that overlaps") {
  Cluster cluster(linked(50, {0ms, 4000, true}));
  cluster.pause();
  auto first = submit(cluster, 50, {.wait_for = 2});
  auto second = submit(cluster, 50, {.wait_for = 2});
  cluster.resume();
  CHECK(first.get().latency == 7ms);
  CHECK(second.get().latency == 14ms);
}

TEST_CASE("dealt in turn, copies go to different workers") {
  const std::size_t points = GENERATE(4, 6, 16);
  Cluster cluster(scripted({1, 1, -1, 1}));
  const Outcome outcome = compute(
      cluster,
      {Replication({points, 2 * points}), balance({.rule = in_turn, .copies_apart = points})},
      twice, Matrix(points, 1));
  CHECK(outcome.status == std::vector(points, Status::exact));
}

TEST_CASE("every rule and grain gives each input its own output") {
  const Balance rule{GENERATE(in_turn, dynamic, priority, communication_aware, adaptive),
                     GENERATE(as<std::size_t>(), 1, 3, 50),
                     {},
                     GENERATE(false, true)};
  const std::vector<double> inputs{3, 1, 4, 1.5, 9, 2, 6, 5, 3.5, 8, 7};
  const Outcome outcome = run(scripted({1, 2, 3}), inputs, rule);
  REQUIRE(outcome.arrived.size() == inputs.size());
  for (std::size_t k = 0; k < inputs.size(); ++k) CHECK(outcome.outputs(k, 0) == 2 * inputs[k]);
  const Phases& p = outcome.phases;
  CHECK(abs(p.queueing + p.compute + p.waiting - outcome.latency) < 3ns);
}

TEST_CASE("a batch fails as one, and its worker goes on") {
  const auto picky = [](double x) { return x == 2 ? throw std::runtime_error("no") : x; };
  const Outcome outcome = run(scripted({1}), {1, 2, 3, 4}, {dynamic, 2}, picky);
  CHECK(outcome.failed.size() == 2);
  using enum Status;
  CHECK(outcome.status == std::vector{missing, missing, exact, exact});
  CHECK_REFUSED(balance({.grain = 0}), "grain");
}
