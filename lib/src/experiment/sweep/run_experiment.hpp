#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "experiment/run/plan_maker.hpp"
#include "experiment/sweep/results.hpp"
#include "experiment/sweep/run_memory.hpp"
#include "experiment/sweep/trials.hpp"

namespace laggard {

/// What a sweep does with cells whose keys are those of `run`. Running one may throw Stopped.
class RunExperiment {
 public:
  using Settings = RunSettings;
  using Results = laggard::Results;

  RunExperiment(const Scenario& scenario, SweepRunner& runner)
      : scenario_(scenario), runner_(runner), memory_(scenario) {}

  [[nodiscard]] std::vector<Cell> make_cells() const { return laggard::make_cells(scenario_); }
  /// Throws SchemeMisfit if the scheme is to blame that these settings cannot run.
  void try_scheme(const RunSettings& settings) { static_cast<void>(plans_.make(settings)); }
  /// Throws InputError if a candidate cannot run.
  void check(const Cell& cell);
  /// What the cells that have been checked need.
  [[nodiscard]] MemoryNeed memory() const { return memory_.need(); }

  /// Runs each candidate.
  [[nodiscard]] Scores run_pilots(const std::vector<RunSettings>& candidates);
  /// Which of a cell's candidates did best.
  [[nodiscard]] std::size_t best_of(const Cell& cell,
                                    std::span<const std::vector<RoundScore>> pilots) const;

  /// Runs the chosen candidate of each cell, and works out the statistics.
  [[nodiscard]] Results run(const std::vector<Cell>& cells, const std::vector<RunSettings>& chosen);

 private:
  /// Makes a plan for each of the settings, with `auto` replaced by the scheme that it picks.
  [[nodiscard]] std::vector<RunPlan> settled_plans(const std::vector<RunSettings>& all);
  [[nodiscard]] RunPlan with_memo(RunPlan plan);
  void add_trials(std::vector<Trial>& trials, const RunPlan& plan, std::size_t cell);

  const Scenario& scenario_;
  SweepRunner& runner_;
  PlanMaker plans_;
  RunMemory memory_;
  std::optional<Memo> memo_;
};

}  // namespace laggard
