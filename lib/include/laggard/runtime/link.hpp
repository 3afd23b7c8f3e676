#pragma once

#include <laggard/core/duration.hpp>

namespace laggard {

/// What carries tasks to the workers, and their replies back. In each direction it takes messages
/// in turn, each for its bytes over the bandwidth, and a message arrives `latency` after that.
struct Link {
  Duration latency{};
  /// Bytes a second; 0 for no limit.
  double bandwidth = 0;
  /// All workers use one link. Otherwise each has its own, and that of a slow worker is as much
  /// slower.
  bool shared = false;
};

}  // namespace laggard
