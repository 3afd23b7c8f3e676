#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiment/run/run_plan.hpp"
#include "experiment/run/score.hpp"

namespace laggard {

/// Warnings that follow from the plan alone, before any round has run.
[[nodiscard]] std::vector<std::string> plan_warnings(const RunPlan& plan);

/// Sentences about rounds that went wrong, or are too few for their figures. Each says what to try.
[[nodiscard]] std::vector<std::string> run_warnings(const RunPlan& plan,
                                                    std::span<const RoundScore> rounds);

}  // namespace laggard
