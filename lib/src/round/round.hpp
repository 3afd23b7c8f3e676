#pragma once

#include <cstddef>
#include <optional>

#include <laggard/round/compute.hpp>

namespace laggard {

/// Throws InputError if the options are impossible for a round of up to `tasks` tasks.
void check(const RoundOptions& options, std::size_t tasks);

/// Encodes, gathers and decodes: the one path of every round. `callback` is called exactly once, on
/// the loop. Latency and deadline count from `planned`, if given, and otherwise from now.
void start_round(Runtime& runtime, detail::RoundRequest request, detail::RoundCallback callback,
                 std::optional<Duration> planned = std::nullopt);

}  // namespace laggard
