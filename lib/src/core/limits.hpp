#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace laggard {

/// The most workers in a cluster, and the most inputs or tasks in a round.
inline constexpr std::size_t max_workers = 1'000'000;

/// Refuses a number of workers, inputs or tasks that is zero or over the limit.
void check_count(std::string_view name, std::size_t count);

/// Half of the memory that this process may use: the machine's, or less under a ulimit or cgroup.
[[nodiscard]] std::uint64_t default_max_memory();

/// Refuses `what`, before it is allocated, if it needs more than `max_memory` bytes. The size is a
/// double so that a caller's product cannot wrap around.
void check_memory(std::string_view what, double bytes, std::uint64_t max_memory);

}  // namespace laggard
