// The choice behind `--scheme auto`.
#pragma once

#include <cstddef>
#include <stop_token>
#include <string>

#include "experiment/run/run_plan.hpp"

namespace laggard {

/// If the plan's scheme is `auto`, tries the schemes on its workload, delays and stop rules, and
/// returns the plan of the one with the least error. The pilot runs on the virtual clock, with a
/// seed and inputs of its own. Any other plan comes back as it is.
[[nodiscard]] RunPlan settle_scheme(RunPlan plan, std::size_t threads,
                                    const std::stop_token& stop_token);

/// What was picked, why, and at what cost.
[[nodiscard]] std::string explain(const Pick& pick);

}  // namespace laggard
