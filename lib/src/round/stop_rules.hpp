#pragma once

#include <memory>

#include <laggard/round/compute.hpp>

namespace laggard {

/// Throws InputError if the rules are impossible for a round of up to `tasks` tasks.
void check(const RoundOptions& options, std::size_t tasks);

/// Leaves dispatching to `policy`, and stops at the code's quorum or by the user's rules.
[[nodiscard]] std::unique_ptr<Policy> with_stop_rules(std::unique_ptr<Policy> policy, Quorum quorum,
                                                      const RoundOptions& options);

}  // namespace laggard
