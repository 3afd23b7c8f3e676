// A training run as text, JSON and CSV.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiment/train/training.hpp"

namespace laggard {

struct TrainedRun {
  const TrainPlan& plan;
  std::span<const Iteration> iterations;
  const std::vector<std::string>& warnings;
};

[[nodiscard]] std::string train_text(const TrainedRun& run);

/// The object that `laggard train --json` prints.
[[nodiscard]] std::string train_json(const TrainedRun& run, bool interrupted);

/// A row per iteration.
[[nodiscard]] std::string train_records(const TrainedRun& run);

}  // namespace laggard
