#include "experiment/sweep/run_memory.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "experiment/sweep/comparison.hpp"
#include "experiment/sweep/trials.hpp"

namespace laggard {
namespace {

// Measured sizes, rounded up. The report's text counts several times: in results.json as it grows,
// and in the page.
constexpr double bytes_per_run = 6000;
constexpr double bytes_per_run_and_task = 100;
constexpr double bytes_per_cell = 20'000;
constexpr double bytes_per_pair_of_cells = 2500;
constexpr double bytes_per_tail_point = 160;
constexpr double bytes_per_timeline_task = 700;
constexpr double bytes_per_thread = 500'000;
constexpr double built_in_images_bytes = 6e6;
constexpr double auto_pilot_bytes = 2e6;

/// While a run lasts, its scores grow by doubling. They are then copied into a checkpoint.
constexpr double passing_copies_of_scores = 5;

double tasks_of(const RunPlan& plan) { return static_cast<double>(plan.scheme.code().workers()); }

double scores_of(const RunPlan& plan) {
  return static_cast<double>(plan.rounds()) * sizeof(RoundScore);
}

/// The samples, and the delay model's copy of them.
double trace_bytes(const RunPlan& plan) {
  return plan.trace ? 2 * static_cast<double>(plan.trace->seconds.values().size_bytes()) : 0;
}

}  // namespace

void RunMemory::add_pilot(const RunPlan& plan) {
  add_data(plan);
  add_runs(plan, 1, 1, pilot_groups_);
}

void RunMemory::add_cell(const Cell& cell, const RunPlan& plan) {
  add_data(plan);
  const RunSettings& settings = plan.settings;
  const double resamples = plan.trace ? static_cast<double>(scenario_.trace_resamples) : 0;
  const double twins = resamples > 0 && settings.clock == Clock::wall ? 1 : 0;
  add_runs(plan, 1 + twins + resamples, std::min<double>(1 + resamples, resamples_together),
           groups_);
  if (counted_data_.insert(fmt::format("{} {}", fmt::ptr(plan.trace.get()), settings.seed))
          .second) {
    need_.kept += resamples * trace_bytes(plan);
  }

  const std::string place = describe(cell.place);
  const double tail_points = 20 * std::log1p(static_cast<double>(plan.rounds()) / 7);
  need_.kept += bytes_per_cell + tail_points * bytes_per_tail_point +
                compared_metrics.size() * replicate_count * sizeof(double) +
                cells_by_place_[place]++ * bytes_per_pair_of_cells;

  if (settings.workers <= most_timeline_workers) {
    timeline_tasks_by_place_[place] += tasks_of(plan);
  }
}

MemoryNeed RunMemory::need() const {
  // Which places get timelines is not known yet, so count the largest.
  std::vector<double> tasks;
  for (const auto& [place, count] : timeline_tasks_by_place_) tasks.push_back(count);
  std::ranges::sort(tasks, std::greater());
  tasks.resize(most_timeline_places);
  MemoryNeed need = need_;
  need.kept += std::reduce(tasks.begin(), tasks.end()) * bytes_per_timeline_task;
  return need;
}

void RunMemory::add_data(const RunPlan& plan) {
  const RunSettings& s = plan.settings;
  const bool has_built_in_images = s.input.empty() && reads_images(s.workload);
  const auto add_once = [&](const std::string& name, double bytes) {
    if (!counted_data_.insert(name).second) return;
    check_memory("the data of this sweep so far", loaded_bytes_ += bytes, s.max_memory);
    need_.kept += bytes;
  };
  add_once(fmt::format("{}\n{}\n{}\n{}", s.workload, s.weights, s.input, s.labels),
           has_built_in_images ? built_in_images_bytes : plan.input_bytes());
  add_once(fmt::format("{}", fmt::ptr(plan.trace.get())), trace_bytes(plan));
}

void RunMemory::add_runs(const RunPlan& plan, double runs, double together, Groups& groups) {
  need_.kept += runs * (scores_of(plan) + bytes_per_run + tasks_of(plan) * bytes_per_run_and_task);

  double job = together * (plan.cluster_bytes() + passing_copies_of_scores * scores_of(plan));
  if (!scenario_.output.empty()) {
    job += static_cast<double>(plan.inputs_before(plan.all_rounds()) * plan.workload.output_width) *
           sizeof(double);
  }
  const std::string key = group_key(plan.settings);
  const bool shares = together > 1 || groups.contains(key);
  if (!key.empty()) job = groups[key] += job;
  // Runs that share their replies keep a second copy of the round, as do some schemes that `auto`
  // tries.
  const bool is_auto = description_of(plan.settings).needs_pilot;
  job += (shares || is_auto ? 2 : 1) * plan.round_bytes() + (is_auto ? auto_pilot_bytes : 0);
  need_.add_job(bytes_per_thread + job, plan.settings.max_memory);
}

}  // namespace laggard
