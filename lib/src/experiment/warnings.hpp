#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiment/score.hpp"
#include "experiment/settings.hpp"

namespace laggard {

/// Sentences about a run that did not go as its settings suggest. Each names what to try.
[[nodiscard]] std::vector<std::string> run_warnings(const RunSettings& settings,
                                                    std::span<const RoundScore> rounds);

/// Sentences about figures that these rounds are too few to support.
[[nodiscard]] std::vector<std::string> sample_warnings(std::span<const RoundScore> rounds);

}  // namespace laggard
