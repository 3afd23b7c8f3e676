#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <laggard/codes/code.hpp>

namespace laggard {

/// Two tasks that should be copies of one input, but whose replies differ.
struct CopyConflict {
  std::size_t first_task;
  std::size_t second_task;
  /// Whether noise can explain it: all copies differ, by far less than the inputs' replies do. If
  /// not, some replies are not for the tasks that they are taken for.
  bool may_be_noise;
};

/// Finds the worst such pair, going by `quorum.copy_of`. Differences of rounding do not count.
[[nodiscard]] std::optional<CopyConflict> find_copy_conflict(const Quorum& quorum,
                                                             std::span<const Reply> replies);

}  // namespace laggard
