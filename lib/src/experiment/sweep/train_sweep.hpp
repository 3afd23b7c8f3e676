#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "experiment/sweep/checkpoint.hpp"
#include "experiment/sweep/scenario.hpp"
#include "experiment/sweep/sweep_options.hpp"
#include "experiment/train/gradient_error.hpp"
#include "experiment/train/iteration_time.hpp"
#include "experiment/train/training.hpp"

namespace laggard {

struct TrainResults {
  struct Cell {
    std::string case_name;
    /// Its curve's name: the scheme, and those of the optimiser's settings that vary.
    std::string series;
    /// The other settings that vary. Cells at one place face the same data and stragglers.
    std::string place;
    TrainPlan plan;
    std::vector<Iteration> iterations;
    std::vector<std::string> warnings;
  };

  Scenario scenario;
  std::vector<Cell> cells;
  std::vector<std::string> warnings;
  /// If the scenario plots them. The times are for the first cell's workers and delays.
  std::optional<IterationTimes> times;
  std::vector<Stability> stability;
};

/// As Sweep, for a scenario of training runs.
class TrainSweep {
 public:
  /// Checks every cell before any runs. Throws InputError.
  TrainSweep(Scenario scenario, SweepOptions options);

  [[nodiscard]] std::size_t cell_count() const { return results_.cells.size(); }
  /// Nothing if it was stopped.
  [[nodiscard]] std::optional<TrainResults> run();

  [[nodiscard]] std::size_t resumed_runs() const { return resumed_; }
  void remove_checkpoints() const { checkpoints_.remove(keys_); }

 private:
  void run_cell(std::size_t index, const std::function<void()>& on_iteration);

  SweepOptions options_;
  TrainResults results_;
  Checkpoints checkpoints_;
  /// By cell.
  std::vector<std::string> keys_;
  std::size_t resumed_ = 0;
};

}  // namespace laggard
