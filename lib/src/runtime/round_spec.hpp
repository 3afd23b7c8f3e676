// The runtime's one service: it collects the replies to some tasks. It knows nothing of codes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include <laggard/runtime/function.hpp>
#include <laggard/runtime/policy.hpp>

#include "runtime/master.hpp"
#include "runtime/task_list.hpp"

namespace laggard {

/// A round's tasks, and the policy that hands them out.
struct RoundWork {
  std::shared_ptr<const TaskList> tasks;
  std::unique_ptr<Policy> policy;
};

/// What a round has collected when it stops. Times count from the submission.
struct Collected : Master::Summary {
  Duration started{};
  std::vector<TaskRecord> timeline;
  /// Replies that the real computation held up beyond their delay.
  std::size_t held_up = 0;
};

/// The parts of a round that compute. The runtime calls them off the loop. A round can stop at any
/// time, so `finish` may run while one of the others is still running.
class RoundCoder {
 public:
  virtual ~RoundCoder() = default;

  /// Makes the tasks. An exception ends the round with that error.
  [[nodiscard]] virtual RoundWork encode() = 0;
  /// Answers the policy's `request_estimate`.
  [[nodiscard]] virtual Estimate estimate(const Replies& replies) noexcept = 0;
  /// Called exactly once.
  virtual void finish(Collected collected) = 0;
};

/// What is known of a round when it is submitted. Times are on the cluster's clock.
struct RoundSpec {
  std::uint64_t round = 0;
  Duration submitted{};
  Duration deadline{};

  Function f;
  /// The number of values in a reply; 0 if it is unknown.
  std::size_t reply_width = 0;

  bool cancel_stragglers = true;
  std::stop_token stop_token;
  std::shared_ptr<RoundCoder> coder;
};

}  // namespace laggard
