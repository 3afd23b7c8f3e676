// What `run` and `compare` share.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "command.hpp"
#include "experiment/run/run.hpp"

namespace laggard::cli {

/// Runs the plans to their end or to Ctrl-C, in turns, with logging, and a progress bar or a live
/// display.
[[nodiscard]] std::vector<Run> execute(std::vector<RunPlan> plans,
                                       const std::function<void(const Outcome&)>& observer = {},
                                       bool live = false);

/// Prints `report` and the runs' warnings, and says whether they were interrupted.
[[nodiscard]] ExitStatus conclude(std::span<const Run> runs, std::string_view report);

}  // namespace laggard::cli
