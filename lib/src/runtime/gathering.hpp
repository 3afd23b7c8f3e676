// The runtime's one service: gather the replies to some tasks. It has never heard of a code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include <laggard/core/matrix.hpp>
#include <laggard/runtime/function.hpp>
#include <laggard/runtime/policy.hpp>

#include "runtime/master.hpp"

namespace laggard {

/// What was gathered. Times count from the submission.
struct Gathered : Master::Summary {
  Duration started{};
  std::vector<TaskRecord> timeline;
  /// Replies that the real computation held up beyond their delay.
  std::size_t held_up = 0;
};

struct TaskList {
  /// A row per task, or one for them all.
  std::shared_ptr<const Matrix> payloads;
  /// For each task, how many times its draw of the delay it takes.
  std::vector<double> costs;
  /// How many times its draw of `comm` a reply takes.
  double reply_share = 1;

  [[nodiscard]] std::size_t size() const { return costs.size(); }
  [[nodiscard]] std::span<const double> input(std::size_t task) const {
    return payloads->row(payloads->rows() == 1 ? 0 : task);
  }
};

/// What to gather. Times are on the cluster's clock.
struct Gathering {
  std::uint64_t round = 0;
  Duration submitted{};
  Duration deadline{};

  TaskList tasks;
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
