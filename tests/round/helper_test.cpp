// The schemes whose spare workers run a second model, and the hedge that shares their policy.
#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include <laggard/codes/adapters.hpp>
#include <laggard/codes/parity.hpp>
#include <laggard/round/backup.hpp>
#include <laggard/round/compute.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;

namespace {

/// Every call of `f` takes 10 ms, and some workers lose their replies.
class DeadWorkers final : public DelayModel {
 public:
  explicit DeadWorkers(std::set<std::size_t> dead) : dead_(std::move(dead)) {}
  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    return {10ms, dead_.contains(key.worker)};
  }

 private:
  std::set<std::size_t> dead_;
};

std::vector<double> two_scores(std::span<const double> x) { return {x[0], -x[0]}; }

/// Input k is k + 1, so a classifier is surer of each than of the one before.
Matrix counting_inputs(std::size_t count) {
  Matrix inputs(count, 1);
  for (std::size_t k = 0; k < count; ++k) inputs(k, 0) = static_cast<double>(k + 1);
  return inputs;
}

/// On 25 workers, inputs 0 to 3 go to workers 0 to 3, inputs 4 to 7 to workers 5 to 8, and so on.
Outcome helped_round(const Scheme& scheme, std::set<std::size_t> dead,
                     Function helper = two_scores) {
  Cluster cluster({.workers = 25,
                   .delay = std::make_shared<DeadWorkers>(std::move(dead)),
                   .clock = Clock::virtual_time,
                   .executor = test_executor()});
  return compute(cluster, scheme, two_scores, counting_inputs(20),
                 {.deadline = 100ms, .helper = std::move(helper)});
}

std::vector<std::size_t> inputs_that_are(Status status, const Outcome& outcome) {
  std::vector<std::size_t> found;
  for (std::size_t k = 0; k < outcome.status.size(); ++k) {
    if (outcome.status[k] == status) found.push_back(k);
  }
  return found;
}

using Indices = std::vector<std::size_t>;

}  // namespace

TEST_CASE("upfront, each spare worker runs the backup for as long as one call of f") {
  const Outcome outcome = helped_round(backup({20, 25, 0.125, true}), {0, 4, 23});
  CHECK(outcome.cost.work == 25);
  for (const TaskRecord& task : outcome.timeline) CHECK(task.delay == 10ms);
  CHECK(inputs_that_are(Status::approximate, outcome) == Indices{0, 19});
  CHECK(outcome.outputs(19, 0) == 20);
}

TEST_CASE("halfway to the deadline, exact copies go to the late inputs that are least sure") {
  const Outcome outcome = helped_round(backup({20, 25, 0.15}), {1, 6, 11, 16});
  CHECK(inputs_that_are(Status::approximate, outcome) == Indices{9, 13});
  CHECK(std::abs(outcome.cost.work - 25) < 1e-9);
  CHECK(outcome.arrived.back().at == 60ms);

  // If the budget covers all that are late, there is no reason to wait.
  const Outcome sooner = helped_round(backup({20, 25, 0.15}), {1, 6});
  CHECK(inputs_that_are(Status::exact, sooner).size() == 20);
  CHECK(sooner.latency == 20ms);
}

TEST_CASE("a backup too dear for every input gets only the late ones") {
  const Outcome outcome = helped_round(backup({20, 25, 0.5}), {0, 1, 2, 3, 5, 6, 7, 8});
  CHECK(inputs_that_are(Status::approximate, outcome) == Indices{2, 3, 4, 5, 6, 7});
  CHECK(inputs_that_are(Status::missing, outcome).empty());
  CHECK(outcome.cost.work == 25);
}

TEST_CASE("a backup's bias and scale are corrected") {
  const auto biased = [](std::span<const double> x) {
    return std::vector{0.5 * x[0] + 7, -0.5 * x[0] - 3};
  };
  const Outcome outcome = helped_round(backup({20, 25, 0.25}), {0, 23}, biased);
  REQUIRE(inputs_that_are(Status::approximate, outcome) == Indices{0, 19});
  CHECK(std::abs(outcome.outputs(0, 0) - 1) < 1e-6);
  CHECK(std::abs(outcome.outputs(19, 1) + 20) < 1e-6);
}

TEST_CASE("second models keep to their budget, and estimate their error") {
  const auto f = [](std::span<const double> x) { return std::vector{x[0], 2 * x[1]}; };
  const auto rough = [](std::span<const double> x) {
    return std::vector{x[0] + 0.1 * std::sin(99 * x[2]), 2 * x[1] + 0.1 * std::cos(99 * x[2])};
  };
  const Scheme scheme =
      GENERATE(backup({20, 25, 0.2}), backup({20, 25, 0.2, true}), Scheme(Parity({20, 4})),
               Scheme(Spread(std::make_shared<Parity>(Parity::Options{20, 4}))));
  Cluster cluster({.workers = 25,
                   .delay = parse_delay("exp:1ms"),
                   .faults = {.drop = 0.15},
                   .clock = Clock::virtual_time,
                   .executor = test_executor()});
  double error = 0;
  double estimate = 0;
  for (std::size_t seed = 0; seed < 200; ++seed) {
    const Matrix inputs = random_matrix(seed % 10 == 0 ? 18 : 20, 3, seed);
    const Outcome outcome = compute(cluster, scheme, f, inputs, {.helper = rough});
    CHECK(outcome.cost.work <= static_cast<double>(inputs.rows()) + 5 + 1e-6);
    for (const std::size_t k : inputs_that_are(Status::exact, outcome))
      CHECK(std::ranges::equal(outcome.outputs.row(k), f(inputs.row(k))));
    for (const std::size_t k : inputs_that_are(Status::approximate, outcome)) {
      if (outcome.estimated_errors[k] > 1) continue;  // nothing was there to check it by
      error += (std::pow(outcome.outputs(k, 0) - inputs(k, 0), 2) +
                std::pow(outcome.outputs(k, 1) - 2 * inputs(k, 1), 2)) /
               2;
      estimate += outcome.estimated_errors[k];
    }
  }
  CHECK(estimate / error > 0.8);
  CHECK(estimate / error < 1.25);
}

TEST_CASE("a parity reply rescues one lost output of its group, and no more") {
  const Outcome outcome = helped_round(Parity({.points = 20, .group = 4, .cost = 0.5}), {1, 4, 5});
  CHECK(inputs_that_are(Status::approximate, outcome) == Indices{1});
  CHECK(inputs_that_are(Status::missing, outcome) == Indices{4, 5});
  CHECK(outcome.outputs(1, 0) == 2);
  CHECK(outcome.cost.work == 22.5);

  // A batch shorter than a group goes into the sum several times.
  const Encoding short_batch = Parity({20, 4}).encode(Matrix{{3}});
  CHECK(short_batch.tasks(1, 0) == 12);
  CHECK(short_batch.decode(Matrix{{24}}, Indices{1}).outputs(0, 0) == 6);
}

TEST_CASE("a second model is never mistaken for f") {
  Cluster cluster({.workers = 25, .clock = Clock::virtual_time, .executor = test_executor()});
  CHECK_REFUSED(compute(cluster, Parity({20, 4}), two_scores, counting_inputs(20)), "helper");
  CHECK_REFUSED(
      Kriged(std::make_shared<Parity>(Parity::Options{20, 4})).encode(counting_inputs(20)),
      "second model");
  CHECK_REFUSED(backup({20, 25, 1.5}), "cheaper");
  CHECK_REFUSED(backup({20, 25, 0}), "above 0");
  CHECK_REFUSED(Parity({20, 0}), "group");
}
