#pragma once

#include <algorithm>

#include <laggard/delay/delay.hpp>

#include "core/purpose.hpp"
#include "core/units.hpp"

namespace laggard {

/// A task's two delays: for work of cost 1, and for sending a whole reply.
struct TaskDraw {
  Draw compute;
  Draw comm;

  /// The two together, for a task of this cost and a reply of this share.
  [[nodiscard]] Draw at(double cost, double reply_share) const {
    return {scaled(std::max(compute.time, Duration::zero()), cost) +
                scaled(std::max(comm.time, Duration::zero()), reply_share),
            compute.lost || comm.lost};
  }
};

/// Either model may be null. `comm` gets a seed of its own, so that one model can serve for both.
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
