#pragma once

#include <string>
#include <vector>

#include "experiment/sweep/scenario.hpp"
#include "experiment/train/train_settings.hpp"

namespace laggard {

struct TrainCell {
  std::string case_name;
  TrainSettings settings;
};

struct TrainCells {
  std::vector<TrainCell> cells;
  /// Why some combinations are left out.
  std::vector<std::string> warnings;
};

/// The product of each case's axes, less the codes that do not exist and the cells that differ only
/// in an option that their scheme ignores. "Best" takes the least mean iteration time on the
/// virtual clock, at a seed of its own. Throws InputError.
[[nodiscard]] TrainCells make_train_cells(const Scenario& scenario);

}  // namespace laggard
