#pragma once

#include <functional>
#include <vector>

#include "experiment/run/run_plan.hpp"

namespace laggard {

/// Makes plans that have the same inputs, code and `f` share each round's encoding, replies and
/// exact outputs. Each still runs its own master, so its figures are those of a run on its own.
///
/// Their runs must take turns on one thread, a round at a time, and call the returned function
/// after each turn of them all.
[[nodiscard]] std::function<void()> share_replies(std::vector<RunPlan>& plans);

}  // namespace laggard
