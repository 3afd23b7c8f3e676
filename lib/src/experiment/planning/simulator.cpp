#include "experiment/planning/simulator.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string_view>
#include <unordered_map>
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

/// Remembers up to `capacity` results, by a 64-bit hash of their inputs.
Function memoised(Function f, std::size_t capacity) {
  struct Memo {
    std::shared_mutex mutex;
    std::unordered_map<std::size_t, std::vector<double>> results;
  };
  return [f = std::move(f), capacity, memo = std::make_shared<Memo>()](
             std::span<const double> input, const Task& task) {
    const std::size_t key = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(input.data()), input.size_bytes()});
    {
      const std::shared_lock lock(memo->mutex);
      if (const auto found = memo->results.find(key); found != memo->results.end()) {
        return found->second;
      }
    }
    std::vector<double> values = f(task);
    const std::scoped_lock lock(memo->mutex);
    if (memo->results.size() < capacity) memo->results.emplace(key, values);
    return values;
  };
}

std::uint64_t memo_bytes(const RunPlan& plan) {
  return std::min<std::uint64_t>(100'000'000, plan.settings.max_memory / 4);
}

std::size_t memo_capacity(const RunPlan& plan) {
  constexpr std::size_t bytes_per_entry = 80;
  return memo_bytes(plan) / (bytes_per_entry + sizeof(double) * plan.workload.output_width);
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

std::vector<RoundScore> run_through(RunPlan plan, const Run::Options& options) {
  std::vector<RoundScore> scores = run_to_end(std::move(plan), options);
  if (options.stop_token.stop_requested()) throw Simulator::Interrupted();
  return scores;
}

}  // namespace

Simulator::Simulator(std::size_t threads, std::stop_token stop_token)
    : threads_(threads), stop_token_(std::move(stop_token)) {}

std::vector<RoundScore> Simulator::extend(std::vector<RoundScore> scores, RunPlan plan,
                                          Series series, std::size_t rounds) {
  if (scores.size() >= rounds) return scores;
  plan = simulated(std::move(plan));
  const std::size_t first = scores.size() / shard_rounds;
  const std::size_t shards = (rounds + shard_rounds - 1) / shard_rounds;
  const std::size_t threads = make_room(plan, shards * shard_rounds - scores.size());
  scores.resize(shards * shard_rounds);
  for_each_in_order(shards - first, threads, [&](std::size_t i) {
    std::ranges::copy(run_through(shard_of(plan, series, first + i),
                                  {.stop_token = stop_token_, .single_threaded = true}),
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
  run_through(simulated(std::move(plan)), {stop_token_, note, true});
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
  return need.threads_that_fit(threads_);
}

RunPlan Simulator::simulated(RunPlan plan) {
  if (!f_) f_ = memoised(plan.workload.f, memo_capacity(plan));
  plan.f = plan.workload.f = *f_;
  plan.settings.clock = Clock::virtual_time;
  return plan;
}

}  // namespace laggard
