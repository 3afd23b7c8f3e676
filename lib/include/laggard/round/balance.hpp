#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <laggard/round/scheme.hpp>

namespace laggard {

/// Who gets which task, when there are more tasks than workers. Each task is sent once.
struct Balance {
  enum class Rule : std::uint8_t {
    /// Dealt out in turn, all at the start.
    in_turn,
    /// A worker gets the next one when its last is heard from.
    dynamic,
    /// The same, in order of priority.
    priority,
    /// All at the start, the costliest first, each to the worker from which its reply is forecast
    /// to be back soonest.
    communication_aware,
    /// As `dynamic`, but a worker gets half of its share of what is left, going by its pace so far.
    /// It starts at `grain`, and at most quadruples.
    adaptive,
  };

  Rule rule = Rule::dynamic;
  /// How many neighbouring tasks go as one.
  std::size_t grain = 1;
  /// For `priority`, one a task, the highest first. If empty, they are the tasks' costs.
  std::vector<double> priorities;
  /// Go through the tasks in long strides, so that those done by any time are evenly spread. A
  /// curve code needs that. `adaptive` cannot do it.
  bool interleave = false;
  /// If above 0, tasks this far apart are copies, and `in_turn` gives them to different workers.
  std::size_t copies_apart = 0;
};

/// Throws InputError.
[[nodiscard]] Scheme::PolicyFactory balance(Balance options);

}  // namespace laggard
