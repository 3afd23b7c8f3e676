#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "experiment/sweep/cells.hpp"
#include "experiment/sweep/sweep_runner.hpp"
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
  /// These are set only if the scenario plots them. The times are for the first cell's workers and
  /// delays.
  std::optional<IterationTimes> times;
  std::vector<Stability> stability;
};

/// What a sweep does with cells whose keys are those of `train`. It has the same interface as
/// RunExperiment.
class TrainExperiment {
 public:
  using Settings = TrainSettings;
  using Results = TrainResults;
  using Cells = std::vector<CellOf<TrainSettings>>;
  /// A pilot's result, where lower is better: the share of iterations that miss the deadline (0 if
  /// at most 1%), and then the total time.
  using Pilot = std::pair<double, Duration>;

  TrainExperiment(const Scenario& scenario, SweepRunner& runner)
      : runner_(runner), results_{.scenario = scenario} {}

  /// Leaves out the cells that repeat another case's.
  [[nodiscard]] Cells make_cells();
  static void try_scheme(const TrainSettings& settings) {
    static_cast<void>(make_sum_scheme(settings));
  }
  void check(const CellOf<TrainSettings>& cell);
  [[nodiscard]] MemoryNeed memory() const;

  [[nodiscard]] std::vector<Pilot> run_pilots(const std::vector<TrainSettings>& candidates) const;
  [[nodiscard]] static std::size_t best_of(const CellOf<TrainSettings>& /*cell*/,
                                           std::span<const Pilot> pilots) {
    return std::ranges::min_element(pilots) - pilots.begin();
  }

  [[nodiscard]] TrainResults run(const Cells& cells, const std::vector<TrainSettings>& chosen);

 private:
  [[nodiscard]] bool plots(std::string_view plot) const {
    return std::ranges::count(results_.scenario.plot, plot) > 0;
  }
  /// Reads each file once, and splits it once for each seed.
  [[nodiscard]] TrainPlan make_plan(const TrainSettings& settings);
  [[nodiscard]] SweepJob job_for(std::size_t index, const TrainSettings& settings);

  SweepRunner& runner_;
  TrainResults results_;
  std::map<std::string, std::shared_ptr<const Dataset>> data_;
  std::map<std::string, std::shared_ptr<const Logistic>> models_;
  /// The memory of the data, of the first cell's expected times, and of all else in the checked
  /// cells.
  double loaded_bytes_ = 0;
  double times_bytes_ = 0;
  MemoryNeed need_;
};

}  // namespace laggard
