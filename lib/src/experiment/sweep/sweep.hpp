#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/run/plan_maker.hpp"
#include "experiment/sweep/results.hpp"
#include "experiment/sweep/sweep_options.hpp"
#include "experiment/sweep/trials.hpp"

namespace laggard {

/// Runs every cell of a scenario, and works out the statistics.
class Sweep {
 public:
  /// Checks every cell before any runs. Throws InputError.
  Sweep(Scenario scenario, SweepOptions options);

  [[nodiscard]] std::size_t cell_count() const { return cells_.size(); }

  /// Nothing if it was stopped. Finished cells are then on disk, and a new sweep starts from them.
  [[nodiscard]] std::optional<Results> run();

  [[nodiscard]] std::size_t resumed_runs() const { return runner_.resumed(); }
  /// For when the results are safely written.
  void remove_checkpoints() const { runner_.remove_checkpoints(); }

 private:
  [[nodiscard]] std::optional<std::vector<RunPlan>> choose_plans();
  void add_trials(std::vector<Trial>& trials, const RunPlan& plan, std::size_t cell);

  Scenario scenario_;
  SweepOptions options_;
  std::vector<Cell> cells_;
  PlanMaker plans_;
  std::string_view stage_;
  TrialRunner runner_;
};

}  // namespace laggard
