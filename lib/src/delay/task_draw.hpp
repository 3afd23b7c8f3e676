#pragma once

#include <algorithm>

#include <laggard/delay/delay.hpp>

#include "core/purpose.hpp"
#include "core/units.hpp"

namespace laggard {

/// A task's two delays: the time to compute a task of cost 1, and the time to send a full-size
/// reply.
struct TaskDraw {
  Draw compute;
  Draw comm;

  /// The total delay for a task of the given cost whose reply is `reply_share` of the full size.
  [[nodiscard]] Draw at(double cost, double reply_share) const {
    return {scaled(std::max(compute.time, Duration::zero()), cost) +
                scaled(std::max(comm.time, Duration::zero()), reply_share),
            compute.lost || comm.lost};
  }
};

/// Either model may be null. `comm` gets a different seed, so that the two delays are independent
/// even if they come from the same model.
[[nodiscard]] inline TaskDraw draw_task(const Delay& compute, const Delay& comm, DrawKey key) {
  TaskDraw draw;
  if (compute) draw.compute = compute->draw(key);
  if (comm) {
    key.seed = RandomStream(key.seed, Purpose::comm).bits();
    draw.comm = comm->draw(key);
  }
  return draw;
}

}  // namespace laggard
