#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiment/train/training.hpp"

namespace laggard {

/// What the user should know before training starts, and afterwards.
[[nodiscard]] std::vector<std::string> plan_warnings(const TrainPlan& plan);
[[nodiscard]] std::vector<std::string> run_warnings(const TrainPlan& plan,
                                                    std::span<const Iteration> iterations);

}  // namespace laggard
