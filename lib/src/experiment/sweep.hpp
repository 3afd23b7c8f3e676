#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/plan_maker.hpp"
#include "experiment/results.hpp"
#include "experiment/trials.hpp"

namespace laggard {

/// Runs every cell of a scenario, and works out the statistics.
class Sweep {
 public:
  struct Options {
    /// Holds the checkpoints, and the cells' outputs.
    std::filesystem::path directory;
    std::size_t threads = 1;
    std::stop_token stop_token;
    /// Gets a stage's name and the share of it that is done, from any thread.
    std::function<void(std::string_view stage, double share)> on_progress = [](auto, auto) {};
  };

  /// Checks every cell before any runs. Throws InputError.
  Sweep(Scenario scenario, Options options);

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
  Options options_;
  std::vector<Cell> cells_;
  PlanMaker plans_;
  std::string_view stage_;
  TrialRunner runner_;
};

/// Where a cell's copy of a scenario's `output` or `record` goes: y.npy becomes y-7.npy.
[[nodiscard]] std::filesystem::path cell_file(const std::filesystem::path& directory,
                                              const std::filesystem::path& name, std::size_t cell);

}  // namespace laggard
