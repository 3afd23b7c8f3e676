#pragma once

#include <cstddef>

#include <laggard/round/compute.hpp>

namespace laggard {

/// Throws InputError if the options are impossible for a round of up to `tasks` tasks.
void check(const RoundOptions& options, std::size_t tasks);

}  // namespace laggard
