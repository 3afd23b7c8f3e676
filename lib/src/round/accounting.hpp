// Where a round's time and resources went, from its tasks' records.
#pragma once

#include <cstddef>
#include <span>

#include <laggard/round/compute.hpp>

namespace laggard {

/// The widths are the numbers of values in one task and in one reply. `task_costs` is the code's
/// Encoding::costs, so if it is empty, each task is one call of `f`.
[[nodiscard]] Cost cost_of(std::span<const TaskRecord> timeline, std::size_t input_width,
                           std::size_t reply_width, Cancel cancel,
                           std::span<const double> task_costs = {});

/// All phases but `decode`. The times count from the submission.
[[nodiscard]] Phases phases_of(std::span<const TaskRecord> timeline, Duration encoded,
                               Duration decoding_began);

}  // namespace laggard
