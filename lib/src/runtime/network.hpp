#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include <laggard/runtime/link.hpp>

#include "core/units.hpp"
#include "delay/fault_model.hpp"

namespace laggard {

/// A cluster's links, and when each is next free.
class Network {
 public:
  enum class Direction : std::uint8_t { out, back };

  Network(const Link& link, const FaultModel& faults) : link_(link), faults_(faults) {}

  /// Whether messages take no time, and so need no events.
  [[nodiscard]] bool is_ideal() const {
    return link_.latency == Duration::zero() && link_.bandwidth == 0;
  }

  [[nodiscard]] Duration latency(std::size_t worker) const {
    return scaled(link_.latency, slowness(worker));
  }
  /// How long a message keeps the link to itself.
  [[nodiscard]] Duration sending_time(std::size_t worker, std::size_t values) const {
    if (link_.bandwidth == 0) return {};
    const auto bytes = static_cast<double>(values * sizeof(double));
    return scaled(std::chrono::seconds(1), bytes / link_.bandwidth * slowness(worker));
  }

  /// Queues a message, and returns when it arrives.
  [[nodiscard]] Duration send(Direction direction, std::size_t worker, std::size_t values,
                              Duration now) {
    Duration& free = free_[2 * (link_.shared ? 0 : worker) + static_cast<std::size_t>(direction)];
    free = std::min(std::max(free, now) + sending_time(worker, values), now + max_duration);
    return free + latency(worker);
  }

  /// Drops whatever is waiting to be sent.
  void clear() { free_.clear(); }

 private:
  [[nodiscard]] double slowness(std::size_t worker) const {
    return link_.shared ? 1 : faults_.slowness(worker);
  }

  Link link_;
  const FaultModel& faults_;
  std::unordered_map<std::size_t, Duration> free_;
};

}  // namespace laggard
