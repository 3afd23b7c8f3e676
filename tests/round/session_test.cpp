#include <algorithm>
#include <cmath>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <laggard/codes/kriging.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/core/error.hpp>
#include <laggard/round/compute.hpp>
#include <laggard/round/kriging_memory.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;

namespace {

class SessionLog final : public Session {
 public:
  [[nodiscard]] Scheme snapshot(const Scheme& scheme) const override {
    add("snapshot");
    return scheme;
  }
  void record(const Outcome& outcome) override {
    if (fails) throw std::runtime_error("no room");
    add("record " + std::to_string(outcome.replies.rows()));
  }
  void learn() noexcept override { add("learn"); }

  bool fails = false;
  mutable std::vector<std::string> calls;

 private:
  void add(std::string call) const { calls.push_back(std::move(call)); }
};

double ridge(std::span<const double> x) { return std::sin(x[0] + x[1] / 2) + x[2] * x[2] / 4; }

ClusterOptions lossy_cluster() {
  return {.workers = 20,
          .faults = {.drop = 0.2},
          .clock = Clock::virtual_time,
          .executor = test_executor()};
}

/// The mean squared error of some rounds, on new inputs around `centre`.
double error_of_rounds(Cluster& cluster, const std::shared_ptr<Session>& session,
                       std::size_t first_seed, std::size_t rounds, double centre = 0) {
  double sum = 0;
  for (std::size_t seed = first_seed; seed < first_seed + rounds; ++seed) {
    Matrix inputs = random_matrix(20, 3, seed);
    for (double& x : inputs.values()) x = centre + std::tanh(x);
    const Outcome outcome =
        compute(cluster, Kriging({20, 20}), ridge, inputs, {.session = session});
    for (std::size_t k = 0; k < 20; ++k)
      sum += std::pow(outcome.outputs(k, 0) - ridge(inputs.row(k)), 2);
  }
  return sum / static_cast<double>(20 * rounds);
}

}  // namespace

TEST_CASE("a session sees each round once, and the caller gets only what it asked for") {
  Cluster cluster({.workers = 3, .clock = Clock::virtual_time, .executor = test_executor()});
  const auto log = std::make_shared<SessionLog>();
  CHECK_FALSE(submit(cluster, 3, {.session = log}).get().encoding);
  CHECK(submit(cluster, 2, {.keep_replies = true, .session = log}).get().replies.rows() == 2);
  CHECK(log->calls ==
        std::vector<std::string>{"snapshot", "record 3", "learn", "snapshot", "record 2", "learn"});

  log->fails = true;
  CHECK_THROWS_WITH(submit(cluster, 3, {.session = log}).get(), "no room");
}

TEST_CASE("a spare worker copies the input that the memory knows least about") {
  Cluster cluster({.workers = 21, .clock = Clock::virtual_time, .executor = test_executor()});
  const auto memory = std::make_shared<KrigingMemory>(200);
  const auto rough = [](std::span<const double> x) { return std::sin(3 * (x[0] + x[1] * x[2])); };
  const auto tasks_for = [&](const Matrix& inputs, const std::shared_ptr<Session>& session) {
    const RoundOptions options{.keep_replies = true, .session = session};
    return compute(cluster, Kriging({20, 21}), rough, inputs, options).encoding->tasks;
  };
  for (std::size_t seed = 0; seed < 5; ++seed) tasks_for(random_matrix(20, 3, seed), memory);

  // All but one input are repeats. The new one lies amid them, so the batch does not single it out.
  Matrix inputs = random_matrix(20, 3, 4);
  std::ranges::fill(inputs.row(7), 0.0);
  const auto copies = [](const Matrix& tasks) { return std::ranges::count(tasks.values(), 0) / 3; };
  CHECK(copies(tasks_for(inputs, nullptr)) == 1);
  CHECK(copies(tasks_for(inputs, memory)) == 2);
}

TEST_CASE("a memory lowers the error, follows inputs that drift, and can forget") {
  Cluster cluster(lossy_cluster());
  const auto memory = std::make_shared<KrigingMemory>(100);
  const double alone = error_of_rounds(cluster, nullptr, 100, 5);
  static_cast<void>(error_of_rounds(cluster, memory, 0, 8));
  CHECK(memory->size() == 100);
  CHECK(error_of_rounds(cluster, memory, 100, 5) < alone / 100);

  const double alone_far_away = error_of_rounds(cluster, nullptr, 200, 5, 50);
  static_cast<void>(error_of_rounds(cluster, memory, 20, 8, 50));
  CHECK(error_of_rounds(cluster, memory, 200, 5, 50) < alone_far_away / 100);

  memory->forget();
  CHECK(memory->size() == 0);
}

TEST_CASE("a memory counts equal tasks once, and starts afresh when the width changes") {
  Cluster cluster({.workers = 6, .clock = Clock::virtual_time, .executor = test_executor()});
  const auto memory = std::make_shared<KrigingMemory>(100);
  const auto size_after = [&](const Matrix& inputs) {
    static_cast<void>(compute(cluster, Replication({3, 6}), twice, inputs, {.session = memory}));
    return memory->size();
  };
  CHECK(size_after({{1}, {2}, {3}}) == 3);
  CHECK(size_after({{3}, {4}, {4}}) == 4);
  CHECK(size_after({{1, 2}, {3, 4}}) == 2);
  CHECK_THROWS_AS(KrigingMemory(0), InputError);
}

TEST_CASE("rounds that overlap in real time share a memory") {
  Cluster cluster({.workers = 8, .executor = test_executor()});
  const auto memory = std::make_shared<KrigingMemory>(30);
  std::vector<std::future<Outcome>> rounds;
  rounds.reserve(40);
  for (int i = 0; i < 40; ++i) {
    rounds.push_back(
        submit(cluster, 2, {.deadline = std::chrono::hours(1), .session = memory}, twice, i));
  }
  for (int i = 0; i < 40; ++i) CHECK(rounds[i].get().outputs(0, 0) == 2 * i);
  CHECK(memory->size() == 30);
}
