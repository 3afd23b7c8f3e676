#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "experiment/stream/stream_run.hpp"
#include "experiment/sweep/cells.hpp"
#include "experiment/sweep/sweep_runner.hpp"

namespace laggard {

struct StreamResults {
  struct Cell {
    std::string series;
    Place place;
    StreamPlan plan;
    StreamFigures figures;
    std::vector<std::string> warnings;
  };

  Scenario scenario;
  std::vector<Cell> cells;
  std::vector<std::string> warnings;
};

/// What a sweep does with cells whose keys are those of `stream`. It has the same interface as
/// RunExperiment.
class StreamExperiment {
 public:
  using Settings = StreamSettings;
  using Results = StreamResults;
  using Cells = std::vector<CellOf<StreamSettings>>;

  StreamExperiment(const Scenario& scenario, SweepRunner& runner)
      : scenario_(scenario), runner_(runner) {}

  [[nodiscard]] Cells make_cells() const { return laggard::make_cells<StreamSettings>(scenario_); }
  void try_scheme(const StreamSettings& settings) {
    static_cast<void>(make_stream_plan(settings, maker_));
  }
  void check(const CellOf<StreamSettings>& cell);
  [[nodiscard]] MemoryNeed memory() const { return need_; }

  [[nodiscard]] std::vector<StreamFigures> run_pilots(std::vector<StreamSettings> candidates);
  [[nodiscard]] static std::size_t best_of(const CellOf<StreamSettings>& cell,
                                           std::span<const StreamFigures> pilots);

  [[nodiscard]] StreamResults run(const Cells& cells, const std::vector<StreamSettings>& chosen);

 private:
  [[nodiscard]] std::vector<StreamFigures> run_all(std::string_view stage,
                                                   const std::vector<StreamSettings>& all);

  const Scenario& scenario_;
  SweepRunner& runner_;
  PlanMaker maker_;
  MemoryNeed need_;
};

}  // namespace laggard
