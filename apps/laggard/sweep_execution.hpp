// What `sweep` and `reproduce` share.
#pragma once

#include <vector>

#include "command.hpp"
#include "experiment/sweep/scenario.hpp"

namespace laggard::cli {

/// --out, --json, and a flag for each setting, which replaces the scenario's key.
[[nodiscard]] std::vector<Flag> sweep_flags();

/// Replaces the scenario's keys by the flags that were given.
void apply_flags(Scenario& scenario, const Arguments& arguments);

/// Runs a scenario, writes its files to --out, and prints who wins where.
[[nodiscard]] ExitStatus run_sweep(Scenario scenario, const Arguments& arguments);

}  // namespace laggard::cli
