// A sweep's results as files.
#pragma once

#include <string>

#include "experiment/sweep/results.hpp"

namespace laggard {

/// All that the report draws from.
[[nodiscard]] std::string results_json(const Results& results);

/// A row per cell.
[[nodiscard]] std::string results_csv(const Results& results);

}  // namespace laggard
