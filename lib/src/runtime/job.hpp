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
  /// Of the cluster.
  double noise;
  std::uint64_t seed;

  /// Counts jobs as outstanding, just before they go to the executor. They are of one cluster.
  static void hand_over(std::span<Job> jobs);
  static void settle(Job& job, Result result);
};

}  // namespace laggard
