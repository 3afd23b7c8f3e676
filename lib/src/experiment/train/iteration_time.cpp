#include "experiment/train/iteration_time.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "delay/fault_model.hpp"
#include "delay/shifted_exponential.hpp"
#include "delay/task_draw.hpp"
#include "experiment/memory_need.hpp"
#include "experiment/moments.hpp"

namespace laggard {
namespace {

using Entry = IterationTimes::Entry;

double real(std::size_t count) { return static_cast<double>(count); }

void integrate(Entry& entry, std::size_t workers, const ShiftedExponential& compute,
               const ShiftedExponential& comm) {
  const auto [d, m] = std::pair(real(entry.d), real(entry.m));
  entry.expected_ms = d * to_ms(compute.shift) + to_ms(comm.shift) / m +
                      expected_order_statistic(d * to_ms(compute.mean), to_ms(comm.mean) / m,
                                               workers - entry.s, workers);
}

/// A worker's two delays in one round. Both are infinite if its reply is lost.
struct Sample {
  double compute_ms;
  double comm_ms;
};

std::vector<Sample> draw_samples(const ClusterOptions& cluster, std::size_t rounds) {
  const FaultModel faults(cluster.faults, cluster.workers, cluster.seed);
  std::vector<Sample> samples;
  samples.reserve(rounds * cluster.workers);
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::vector<bool> outages = faults.outages(round);
    for (std::size_t worker = 0; worker < cluster.workers; ++worker) {
      const DrawKey key{cluster.seed, round, worker};
      const auto [compute, comm] = draw_task(cluster.delay, cluster.comm, key);
      const double slowness = faults.slowness(worker);
      samples.push_back(compute.lost || comm.lost || faults.loses(key, outages)
                            ? Sample{HUGE_VAL, HUGE_VAL}
                            : Sample{slowness * to_ms(compute.time), slowness * to_ms(comm.time)});
    }
  }
  return samples;
}

void simulate(Entry& entry, std::size_t workers, std::span<const Sample> samples,
              double deadline_ms) {
  Moments time;
  Moments falls_short;
  std::vector<double> times(workers);
  const auto last_needed = times.end() - static_cast<std::ptrdiff_t>(entry.s + 1);
  for (; !samples.empty(); samples = samples.subspan(workers)) {
    std::ranges::transform(samples.first(workers), times.begin(), [&](const Sample& sample) {
      return real(entry.d) * sample.compute_ms + sample.comm_ms / real(entry.m);
    });
    std::ranges::nth_element(times, last_needed);
    time.add(std::min(*last_needed, deadline_ms));
    falls_short.add(*last_needed > deadline_ms ? 1 : 0);
  }
  entry.expected_ms = time.mean();
  entry.se_ms = time.standard_error();
  entry.short_share = falls_short.mean();
}

std::size_t code_count(std::size_t workers) { return workers * (workers + 1) / 2; }

/// 0 if quadrature will do.
std::size_t rounds_to_simulate(const TrainSettings& settings, std::optional<std::size_t> asked) {
  if (asked) return *asked;
  const bool faulty = settings.drop > 0 || settings.stragglers > 0 || settings.slow_share > 0;
  if (as_shifted_exponential(settings.compute) && as_shifted_exponential(settings.comm) &&
      !faulty && settings.deadline == TrainSettings().deadline) {
    return 0;
  }
  // By default, simulate for about a second. That means fewer rounds when there are many workers,
  // but their iteration times also vary less.
  const std::size_t n = settings.workers;
  return std::clamp<std::size_t>(200'000'000 / (n * code_count(n)), 100, 100'000);
}

const Entry& best_of(std::span<const Entry> entries) {
  return *std::ranges::min_element(entries, {}, [](const Entry& entry) {
    return std::pair(shortfall(entry.short_share), entry.expected_ms);
  });
}

}  // namespace

const Entry& IterationTimes::best() const { return best_of(table); }

const Entry& IterationTimes::best_tandon() const {
  return best_of(std::span(table).first(table.back().m));
}

double iteration_times_bytes(const TrainSettings& settings, std::optional<std::size_t> rounds) {
  // Most of it is the code's entry in the JSON and its cell of the heat map.
  constexpr double bytes_per_code = 1200;
  return real(code_count(settings.workers)) * bytes_per_code +
         real(rounds_to_simulate(settings, rounds)) * real(settings.workers * sizeof(Sample));
}

IterationTimes iteration_times(const TrainSettings& settings, std::optional<std::size_t> rounds) {
  constexpr std::size_t most_workers = 512;
  const std::size_t n = settings.workers;
  require(n <= most_workers, "the table of every (d, s, m) is for up to {} workers, not {}",
          most_workers, n);
  require(rounds.value_or(2) >= 2, "rounds must be 2 or more");
  const ClusterOptions cluster = settings.make_cluster_options();
  check_memory("this table of codes", MemoryNeed().kept + iteration_times_bytes(settings, rounds),
               settings.max_memory);

  IterationTimes times;
  for (std::size_t m = 1; m <= n; ++m) {
    for (std::size_t d = m; d <= n; ++d) times.table.push_back({d, d - m, m});
  }
  const auto fill = [&](const auto& work_out) {
    for_each_block(times.table.size(), 1, SIZE_MAX,
                   [&](std::size_t i, std::size_t) { work_out(times.table[i]); });
  };

  times.rounds = rounds_to_simulate(settings, rounds);
  if (times.rounds == 0) {
    const auto compute = as_shifted_exponential(settings.compute).value();
    const auto comm = as_shifted_exponential(settings.comm).value();
    fill([&](Entry& entry) { integrate(entry, n, compute, comm); });
    return times;
  }
  const std::vector<Sample> samples = draw_samples(cluster, times.rounds);
  fill([&](Entry& entry) { simulate(entry, n, samples, to_ms(settings.deadline)); });
  return times;
}

}  // namespace laggard
