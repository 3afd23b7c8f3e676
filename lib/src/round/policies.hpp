#pragma once

#include <cstddef>
#include <memory>

#include <laggard/codes/code.hpp>
#include <laggard/round/compute.hpp>
#include <laggard/runtime/policy.hpp>

namespace laggard {

/// The worker for a task: its own if there are as many of each, evenly spread if tasks are fewer,
/// and in turn if they are more.
[[nodiscard]] inline std::size_t spread(std::size_t task, std::size_t tasks, std::size_t workers) {
  return tasks <= workers ? task * workers / tasks : task % workers;
}

/// Sends every task once, at the start.
class Scatter : public Policy {
 public:
  void on_start(Control& round) override {
    for (std::size_t task = 0; task < round.tasks(); ++task) {
      round.dispatch(task, spread(task, round.tasks(), round.workers()));
    }
  }
};

/// Leaves dispatching to `policy`, and stops at the code's quorum or by the user's rules.
[[nodiscard]] std::unique_ptr<Policy> with_stop_rules(std::unique_ptr<Policy> policy, Quorum quorum,
                                                      const RoundOptions& options);

}  // namespace laggard
