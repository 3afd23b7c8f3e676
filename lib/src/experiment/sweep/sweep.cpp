#include "experiment/sweep/sweep.hpp"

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

namespace laggard {
namespace {

using Runs = std::span<const std::vector<RoundScore>>;

/// Orders candidates, best first. Ties go to the faster, then to the cheaper.
auto merit(const Metric& by, std::span<const RoundScore> rounds) {
  const double value = by(rounds);
  const double loss = by.more_is_better() ? -value : value;
  return std::tuple(unreliability(rounds), std::isnan(loss) ? HUGE_VAL : loss,
                    metric("latency_mean_ms")(rounds), metric("worker_ms_mean")(rounds));
}

/// `runs` is the cell's own run. With a trace, its virtual twin follows if it ran on the wall
/// clock, and then a virtual run for each resampling.
void measure(CellResult& cell, Runs runs) {
  const RunSettings& settings = cell.settings;
  cell.rounds = runs.front();
  const Runs twin = runs.subspan(runs.size() > 1 && settings.clock == Clock::wall ? 1 : 0);
  const std::size_t block = settings.rounds_are_independent() ? 1 : block_length(cell.rounds);
  cell.replicates = bootstrap(runs.size() > 1 ? twin.subspan(1) : runs, block, settings.seed);

  for (const Metric& metric : all_metrics()) {
    const double value = metric(cell.rounds);
    const std::span<double> replicates = cell.replicates.row(cell.metrics.size());
    if (twin.data() != runs.data()) {
      const double wall_less_virtual = value - metric(twin.front());
      for (double& replicate : replicates) replicate = std::max(replicate + wall_less_virtual, 0.0);
    }
    cell.metrics.push_back(interval(value, replicates));
  }
}

/// Runs the pilot of each plan whose scheme is `auto`.
template <class Holder, class PlanOf>
void settle(std::vector<Holder>& holders, const PlanOf& plan_of, const SweepOptions& options) {
  for_each_in_order(holders.size(), options.threads, [&](std::size_t i) {
    if (plan_of(holders[i]).settings.scheme != auto_scheme) return;
    options.on_progress("piloting", static_cast<double>(i) / static_cast<double>(holders.size()));
    plan_of(holders[i]) = settle_scheme(plan_of(holders[i]), 1, options.stop_token);
  });
}

Timeline first_round(RunPlan plan) {
  plan.settings.clock = Clock::virtual_time;
  plan.settings.rounds = 1;
  Timeline timeline;
  const auto keep = [&](const Outcome& outcome, const RoundScore&) {
    timeline = {outcome.stop_reason, outcome.latency, outcome.timeline};
  };
  Run(std::move(plan), {.observer = keep, .single_threaded = true}).advance();
  return timeline;
}

/// A dozen places at most, spread over those with few enough workers to be drawn.
void add_timelines(std::vector<CellResult>& cells, const std::vector<RunPlan>& plans) {
  constexpr std::size_t most_places = 12;
  const auto workers = [](const CellResult& cell) { return cell.settings.workers; };
  const std::size_t fewest = workers(*std::ranges::min_element(cells, {}, workers));
  const std::size_t most_workers = std::clamp<std::size_t>(fewest, 200, 2000);

  auto places = group_by(cells, [](const CellResult& cell) { return cell.situation; });
  std::erase_if(places, [&](const auto& place) { return workers(cells[place[0]]) > most_workers; });
  const std::size_t count = std::min(places.size(), most_places);
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::size_t cell : places[(i + 1) * places.size() / count - 1]) {
      cells[cell].timeline = first_round(plans[cell]);
    }
  }
}

}  // namespace

Sweep::Sweep(Scenario scenario, SweepOptions options)
    : scenario_(std::move(scenario)),
      options_(std::move(options)),
      cells_(make_cells(scenario_)),
      runner_({options_.directory / "checkpoints", options_.threads, options_.stop_token,
               [this](double share) { options_.on_progress(stage_, share); }}) {
  for (const Cell& cell : cells_) {
    try {
      for (const RunSettings& candidate : cell.candidates)
        static_cast<void>(plans_.make(candidate));
    } catch (const InputError& error) {
      refuse("{}: for {}{}{}: {}", scenario_.file, cell.series, cell.place.empty() ? "" : " at ",
             describe(cell.place), error.what());
    }
  }
}

std::optional<Results> Sweep::run() {
  const std::optional<std::vector<RunPlan>> plans = choose_plans();
  if (!plans) return std::nullopt;

  std::vector<Trial> trials;
  std::vector<std::size_t> first_trials;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    first_trials.push_back(trials.size());
    add_trials(trials, (*plans)[cell], cell);
  }
  first_trials.push_back(trials.size());
  stage_ = "running";
  const std::optional<Scores> scores = runner_.run(trials);
  if (!scores) return std::nullopt;

  Results results{.scenario = scenario_};
  std::map<std::string, std::size_t> situations;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const RunPlan& plan = (*plans)[i];
    const auto situation = situations.emplace(describe(cells_[i].place), situations.size()).first;
    results.cells.push_back({cells_[i].series, cells_[i].place, situation->second, plan.asked(),
                             plan.workload.source.name, plan.pick ? plan.pick->picked() : ""});
    for (std::string& warning : plan_warnings(plan)) {
      if (std::ranges::count(results.warnings, warning) == 0) results.warnings.push_back(warning);
    }
  }
  for (const std::string& key : unheeded_keys(scenario_, cells_)) {
    results.warnings.push_back("no scheme of this sweep takes notice of " + key);
  }
  for_each_in_order(cells_.size(), options_.threads, [&](std::size_t i) {
    options_.on_progress("statistics", static_cast<double>(i) / static_cast<double>(cells_.size()));
    measure(results.cells[i],
            Runs(*scores).subspan(first_trials[i], first_trials[i + 1] - first_trials[i]));
    results.cells[i].warnings = run_warnings((*plans)[i], results.cells[i].rounds);
  });
  add_timelines(results.cells, *plans);
  results.differences = differences(results.cells);
  results.slopes = slopes(results.cells);
  results.findings = findings(results.cells, results.slopes);
  return results;
}

std::optional<std::vector<RunPlan>> Sweep::choose_plans() {
  // Choosing on the rounds that are then shown would reward luck.
  std::vector<Trial> pilots;
  for (const Cell& cell : cells_) {
    if (!cell.best_by) continue;
    for (RunSettings candidate : cell.candidates) {
      candidate.seed = pilot_seed(candidate.seed);
      pilots.push_back({plans_.make(candidate)});
    }
  }
  settle(
      pilots, [](Trial& trial) -> RunPlan& { return trial.plan; }, options_);
  stage_ = "choosing";
  const std::optional<Scores> scores = runner_.run(pilots);
  if (!scores) return std::nullopt;

  std::vector<RunPlan> plans;
  Runs rest(*scores);
  for (const Cell& cell : cells_) {
    std::size_t best = 0;
    if (cell.best_by) {
      const Runs runs = rest.first(cell.candidates.size());
      rest = rest.subspan(runs.size());
      require(std::ranges::any_of(runs,
                                  [&](const auto& rounds) {
                                    return failed_rounds(rounds) == rounds.size() ||
                                           !std::isnan((*cell.best_by)(rounds));
                                  }),
              "{}: this workload has no {}, so nothing can be best by it", scenario_.file,
              cell.best_by->name);
      const auto by = [&](const auto& rounds) { return merit(*cell.best_by, rounds); };
      best = std::ranges::min_element(runs, {}, by) - runs.begin();
    }
    plans.push_back(plans_.make(cell.candidates[best]));
  }
  settle(
      plans, [](RunPlan& plan) -> RunPlan& { return plan; }, options_);
  return options_.stop_token.stop_requested() ? std::nullopt : std::optional(std::move(plans));
}

void Sweep::add_trials(std::vector<Trial>& trials, const RunPlan& plan, std::size_t cell) {
  trials.push_back({plan});
  if (!scenario_.output.empty()) {
    trials.back().output = cell_file(options_.directory, scenario_.output, cell);
  }
  if (!plan.trace || scenario_.trace_resamples == 0) return;
  if (plan.settings.clock == Clock::wall) {
    trials.push_back({plan});
    trials.back().plan.settings.clock = Clock::virtual_time;
  }
  for (std::size_t number = 1; number <= scenario_.trace_resamples; ++number) {
    trials.push_back({plans_.make_resampled(plan, number), number});
  }
}

}  // namespace laggard
