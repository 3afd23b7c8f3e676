// The runtime's one service: gather the replies to some tasks. It has never heard of a code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include <laggard/runtime/function.hpp>
#include <laggard/runtime/policy.hpp>

#include "runtime/master.hpp"
#include "runtime/task_list.hpp"

namespace laggard {

/// What was gathered. Times count from the submission.
struct Gathered : Master::Summary {
  Duration started{};
  std::vector<TaskRecord> timeline;
  /// Replies that the real computation held up beyond their delay.
  std::size_t held_up = 0;
};

/// What to gather. Times are on the cluster's clock.
struct Gathering {
  std::uint64_t round = 0;
  Duration submitted{};
  Duration deadline{};

  std::shared_ptr<const TaskList> tasks;
  Function f;
  /// The values in a reply; 0 if unknown.
  std::size_t reply_width = 0;

  std::unique_ptr<Policy> policy;
  bool cancel_stragglers = true;
  std::stop_token stop_token;

  /// Answers the policy's `request_estimate`. It is called off the loop, and does not throw.
  std::function<Estimate(const Replies&)> estimate;
  /// Called exactly once, off the loop.
  std::function<void(Gathered)> on_stop;
};

}  // namespace laggard
