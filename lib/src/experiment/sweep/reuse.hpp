#pragma once

#include <functional>
#include <vector>

#include "experiment/run/run_plan.hpp"

namespace laggard {

/// Makes plans that have the same inputs, code and `f` share each round's encoding, replies and
/// exact outputs. Each still runs its own master, so its figures are the same as if it ran alone.
///
/// Their runs must take turns on one thread, one round at a time. After all of them have run a
/// round, call the returned function to clear the shared results.
[[nodiscard]] std::function<void()> share_replies(std::vector<RunPlan>& plans);

}  // namespace laggard
