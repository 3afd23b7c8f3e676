// A sweep of training runs as files.
#pragma once

#include <string>

#include "experiment/sweep/train_experiment.hpp"
#include "report/study.hpp"

namespace laggard {

[[nodiscard]] Study train_study(const TrainResults& results);

[[nodiscard]] std::string results_json(const TrainResults& results);
/// A row per cell.
[[nodiscard]] std::string results_csv(const TrainResults& results);

}  // namespace laggard
