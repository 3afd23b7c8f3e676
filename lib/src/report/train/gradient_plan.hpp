// The expected time of every gradient code, as text, JSON and figures.
#pragma once

#include <string>

#include "experiment/train/iteration_time.hpp"
#include "report/study.hpp"

namespace laggard {

/// Whether the table depends on this setting of `train`.
[[nodiscard]] bool concerns_iteration_time(const Setting& setting);

[[nodiscard]] std::string gradient_plan_text(const TrainSettings& settings,
                                             const IterationTimes& times);
[[nodiscard]] std::string gradient_plan_json(const TrainSettings& settings,
                                             const IterationTimes& times);

/// A sentence that names the best code, and says how much time it saves.
[[nodiscard]] std::string gradient_plan_finding(const IterationTimes& times);
[[nodiscard]] Figure gradient_plan_figure(const TrainSettings& settings,
                                          const IterationTimes& times);

}  // namespace laggard
