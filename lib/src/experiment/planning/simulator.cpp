#include "experiment/planning/simulator.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/units.hpp"
#include "experiment/memory_need.hpp"
#include "experiment/run/run.hpp"

namespace laggard {
namespace {

constexpr std::size_t shard_rounds = 16;

std::uint64_t memo_bytes(const RunPlan& plan) {
  return std::min<std::uint64_t>(100'000'000, plan.settings.max_memory / 4);
}

RunPlan shard_of(RunPlan plan, Simulator::Series series, std::size_t shard) {
  RunSettings& settings = plan.settings;
  settings.seed =
      RandomStream(settings.seed, Purpose::pilot, static_cast<std::uint64_t>(series), shard).bits();
  settings.rounds = shard_rounds;
  // A file's batch depends only on the round number. Offset that number, or every shard would start
  // with the first batch.
  Source& source = plan.workload.source;
  source.batch = [batch = source.batch, shard](std::uint64_t seed, std::uint64_t round,
                                               std::size_t points) {
    return batch(seed, shard * shard_rounds + round, points);
  };
  return plan;
}

}  // namespace

std::vector<RoundScore> Simulator::extend(std::vector<RoundScore> scores, RunPlan plan,
                                          Series series, std::size_t rounds) {
  if (scores.size() >= rounds) return scores;
  plan = simulated(std::move(plan));
  const std::size_t first = scores.size() / shard_rounds;
  const std::size_t shards = (rounds + shard_rounds - 1) / shard_rounds;
  const std::size_t threads = make_room(plan, shards * shard_rounds - scores.size());
  scores.resize(shards * shard_rounds);
  for_each_in_order(shards - first, threads, [&](std::size_t i) {
    std::ranges::copy(simulate(shard_of(plan, series, first + i), {supervision_.stop_token}),
                      &scores[(first + i) * shard_rounds]);
  });
  return scores;
}

std::vector<Duration> Simulator::reply_times(RunPlan plan, std::size_t rounds) {
  std::vector<Duration> times;
  const auto note = [&](const Outcome& outcome, const RoundScore& /*score*/) {
    for (const Arrival& arrival : outcome.arrived) times.push_back(arrival.at);
  };
  plan.settings.seed = pilot_seed(plan.settings.seed);
  plan.settings.rounds = rounds;
  simulate(simulated(std::move(plan)), {supervision_.stop_token, note});
  std::ranges::sort(times);
  return times;
}

std::size_t Simulator::make_room(const RunPlan& plan, std::size_t more_rounds) {
  // The best candidates are copied, and a list of rounds leaves a gap behind when it grows.
  constexpr double copies = 1.5;
  kept_rounds_ += more_rounds;
  MemoryNeed need;
  need.kept += plan.input_bytes() + static_cast<double>(memo_bytes(plan)) +
               copies * static_cast<double>(kept_rounds_) * sizeof(RoundScore);
  need.add_job(plan.cluster_bytes() + plan.round_bytes(), plan.settings.max_memory);
  require(need.fits(),
          "this search keeps the rounds of every candidate, and would outgrow the limit of {} "
          "(--max-memory); try twice as much",
          format_bytes(static_cast<double>(need.limit)));
  return need.threads_that_fit(supervision_.threads);
}

RunPlan Simulator::simulated(RunPlan plan) {
  if (!memo_) memo_.emplace(static_cast<double>(memo_bytes(plan)));
  plan.settings.clock = Clock::virtual_time;
  return memo_->applied_to(std::move(plan));
}

}  // namespace laggard
