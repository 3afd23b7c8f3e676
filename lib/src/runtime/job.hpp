#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>

#include <laggard/runtime/executor.hpp>
#include <laggard/runtime/function.hpp>

#include "runtime/inbox.hpp"
#include "runtime/task_list.hpp"

namespace laggard {

/// What all the jobs of one round share.
struct Job::Context {
  Function f;
  std::shared_ptr<const TaskList> tasks;
  std::uint64_t round;
  std::stop_token stop_token;
  std::shared_ptr<Inbox> inbox;

  /// Counts some of one cluster's jobs as outstanding, as they go to its executor.
  static void hand_over(std::span<Job> jobs);
  static void settle(Job& job, Result result);
};

}  // namespace laggard
