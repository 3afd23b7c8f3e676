#pragma once

#include "report/json.hpp"
#include "report/train/train_report.hpp"

namespace laggard {

/// What the JSON of `train` and a cell of a training sweep have in common.
[[nodiscard]] Json train_object(const TrainedRun& run);

}  // namespace laggard
