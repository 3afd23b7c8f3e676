#include "experiment/sweep/run_experiment.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "experiment/run/pilot.hpp"
#include "experiment/run/run.hpp"
#include "experiment/run/warnings.hpp"
#include "experiment/sweep/comparison.hpp"
#include "experiment/sweep/findings.hpp"
#include "experiment/sweep/old_scores.hpp"

namespace laggard {
namespace {

using Runs = std::span<const std::vector<RoundScore>>;

/// Orders candidates, best first. Ties go to the faster, then to the cheaper.
auto merit(const Metric& by, std::span<const RoundScore> rounds) {
  return std::tuple(unreliability(rounds), by.loss(by(rounds)), metric("latency_mean_ms")(rounds),
                    metric("worker_ms_mean")(rounds));
}

/// Computes a cell's metrics and intervals. `runs` starts with the cell's own run. If a trace is
/// resampled, there follow a virtual-clock copy of that run (only if it was on the wall clock), and
/// then one virtual-clock run per resampling.
void measure(CellResult& cell, Runs runs) {
  const RunSettings& settings = cell.settings;
  const std::vector<RoundScore>& rounds = runs.front();
  const Runs twin = runs.subspan(runs.size() > 1 && settings.clock == Clock::wall ? 1 : 0);
  const std::size_t block = settings.rounds_are_independent() ? 1 : block_length(rounds);
  cell.replicates = bootstrap(runs.size() > 1 ? twin.subspan(1) : runs, block, settings.seed);

  for (const Metric& metric : all_metrics()) {
    const double value = metric(rounds);
    const std::span<double> replicates = cell.replicates.row(cell.metrics.size());
    if (twin.data() != runs.data()) {
      const double wall_less_virtual = value - metric(twin.front());
      for (double& replicate : replicates) replicate = std::max(replicate + wall_less_virtual, 0.0);
    }
    cell.metrics.push_back(interval(value, replicates));
  }
  cell.replicates.keep_only(compared_metrics);
}

Timeline first_round(RunPlan plan) {
  plan.settings.clock = Clock::virtual_time;
  plan.settings.rounds = 1;
  plan.settings.warmup = 0;
  Timeline timeline;
  const auto keep = [&](const Outcome& outcome, const RoundScore&) {
    timeline = {outcome.stop_reason, outcome.latency, outcome.timeline};
  };
  Run(std::move(plan), {.observer = keep, .single_threaded = true}).advance();
  return timeline;
}

/// Adds timelines to the cells of a few places, chosen among those with few enough workers to draw.
void add_timelines(std::vector<CellResult>& cells, const std::vector<RunPlan>& plans) {
  const auto workers = [](const CellResult& cell) { return cell.settings.workers; };
  const std::size_t fewest = workers(*std::ranges::min_element(cells, {}, workers));
  const std::size_t most_workers = std::clamp<std::size_t>(fewest, 200, most_timeline_workers);

  auto places = group_by(cells, [](const CellResult& cell) { return cell.situation; });
  std::erase_if(places, [&](const auto& place) { return workers(cells[place[0]]) > most_workers; });
  const std::size_t count = std::min(places.size(), most_timeline_places);
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::size_t cell : places[(i + 1) * places.size() / count - 1]) {
      cells[cell].timeline = first_round(plans[cell]);
    }
  }
}

}  // namespace

void RunExperiment::check(const Cell& cell) {
  std::optional<RunPlan> largest;
  for (const RunSettings& candidate : cell.candidates) {
    RunPlan plan = plans_.make(candidate);
    if (cell.best_by) memory_.add_pilot(plan);
    if (!largest || plan.memory_bytes() > largest->memory_bytes()) largest = std::move(plan);
  }
  memory_.add_cell(cell, largest.value());
}

Scores RunExperiment::run_pilots(const std::vector<RunSettings>& candidates) {
  std::vector<Trial> pilots;
  for (RunPlan& plan : settled_plans(candidates)) pilots.push_back({std::move(plan)});
  return run_trials(runner_, "choosing", pilots);
}

std::size_t RunExperiment::best_of(const Cell& cell, Runs pilots) const {
  const Metric& by = *cell.best_by;
  const auto can_be_judged = [&](const auto& rounds) {
    return failed_rounds(rounds) == rounds.size() || !std::isnan(by(rounds));
  };
  require(std::ranges::any_of(pilots, can_be_judged),
          "{}: this workload has no {}, so nothing can be best by it", scenario_.file, by.name);
  const auto rank = [&](const auto& rounds) { return merit(by, rounds); };
  return std::ranges::min_element(pilots, {}, rank) - pilots.begin();
}

Results RunExperiment::run(const std::vector<Cell>& cells, const std::vector<RunSettings>& chosen) {
  const std::vector<RunPlan> plans = settled_plans(chosen);
  std::vector<Trial> trials;
  std::vector<std::size_t> first_trials;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    first_trials.push_back(trials.size());
    add_trials(trials, plans[cell], cell);
  }
  first_trials.push_back(trials.size());
  Scores scores = run_trials(runner_, "running", trials);

  Results results{.scenario = scenario_};
  std::map<std::string, std::size_t> situations;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const RunPlan& plan = plans[i];
    const auto situation = situations.emplace(describe(cells[i].place), situations.size()).first;
    results.cells.push_back({cells[i].series, cells[i].place, situation->second, plan.asked(),
                             plan.workload.source.name, plan.pick ? plan.pick->picked() : ""});
    for (std::string& warning : plan_warnings(plan)) {
      if (std::ranges::count(results.warnings, warning) == 0) results.warnings.push_back(warning);
    }
  }
  for_each_in_order(cells.size(), runner_.options.threads, [&](std::size_t i) {
    throw_if_stopped(runner_.options.stop_token);
    runner_.options.on_progress("statistics",
                                static_cast<double>(i) / static_cast<double>(cells.size()));
    const auto runs =
        std::span(scores).subspan(first_trials[i], first_trials[i + 1] - first_trials[i]);
    drop_partial_fields(runs);
    measure(results.cells[i], runs);
    results.cells[i].rounds = std::move(runs.front());
    results.cells[i].warnings = run_warnings(plans[i], results.cells[i].rounds);
  });
  add_timelines(results.cells, plans);
  results.differences = differences(results.cells);
  results.slopes = slopes(results.cells);
  results.findings = findings(results.cells, results.slopes);
  return results;
}

std::vector<RunPlan> RunExperiment::settled_plans(const std::vector<RunSettings>& all) {
  const SweepOptions& options = runner_.options;
  std::vector<RunPlan> plans;
  plans.reserve(all.size());
  for (const RunSettings& settings : all) {
    throw_if_stopped(options.stop_token);
    plans.push_back(plans_.make(settings));
  }
  for_each_in_order(plans.size(), options.threads, [&](std::size_t i) {
    if (!needs_settling(all[i])) return;
    options.on_progress("piloting", static_cast<double>(i) / static_cast<double>(plans.size()));
    plans[i] = settle_scheme(plans[i], 1, options.stop_token);
  });
  for (RunPlan& plan : plans) plan = with_memo(std::move(plan));
  return plans;
}

RunPlan RunExperiment::with_memo(RunPlan plan) {
  if (!plan.f.is_users()) return plan;
  if (!memo_) memo_.emplace(runner_.spare_bytes / 2);
  return memo_->applied_to(std::move(plan));
}

void RunExperiment::add_trials(std::vector<Trial>& trials, const RunPlan& plan, std::size_t cell) {
  trials.push_back({plan});
  if (!scenario_.output.empty()) {
    trials.back().output = cell_file(runner_.options.directory, scenario_.output, cell);
  }
  if (!plan.trace || scenario_.trace_resamples == 0) return;
  if (plan.settings.clock == Clock::wall) {
    trials.push_back({plan});
    trials.back().plan.settings.clock = Clock::virtual_time;
  }
  for (std::size_t number = 1; number <= scenario_.trace_resamples; ++number) {
    trials.push_back({with_memo(plans_.make_resampled(plan, number)), number});
  }
}

}  // namespace laggard
