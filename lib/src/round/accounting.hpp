// Where a round's time and resources went, from its tasks' records.
#pragma once

#include <cstddef>
#include <span>

#include <laggard/round/compute.hpp>

namespace laggard {

/// The widths are the numbers of values in one task and in one reply.
[[nodiscard]] Cost cost_of(std::span<const TaskRecord> timeline, std::size_t input_width,
                           std::size_t reply_width, Cancel cancel);

/// All phases but `decode`. The times count from the submission.
[[nodiscard]] Phases phases_of(std::span<const TaskRecord> timeline, Duration encoded,
                               Duration decoding_began);

}  // namespace laggard
