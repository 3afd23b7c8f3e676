#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <unordered_map>

#include <laggard/runtime/link.hpp>

#include "core/units.hpp"
#include "delay/fault_model.hpp"
#include "runtime/event_queue.hpp"

namespace laggard {

/// A cluster's links, and the messages that wait for them. A wire is one direction of one link.
class Network {
 public:
  struct Message {
    /// The event for its arrival, whose time is still to be filled in.
    Event arrival;
    std::size_t worker;
    std::size_t values;
  };

  Network(const Link& link, const FaultModel& faults) : link_(link), faults_(faults) {}

  /// Whether messages take no time, and so need no events.
  [[nodiscard]] bool is_ideal() const {
    return link_.latency == Duration::zero() && link_.bandwidth == 0;
  }

  [[nodiscard]] Duration latency(std::size_t worker) const {
    return scaled(link_.latency, slowness(worker));
  }
  /// How long a message keeps its wire to itself.
  [[nodiscard]] Duration sending_time(std::size_t worker, std::size_t values) const {
    if (link_.bandwidth == 0) return {};
    const auto bytes = static_cast<double>(values * sizeof(double));
    return scaled(std::chrono::seconds(1), bytes / link_.bandwidth * slowness(worker));
  }

  void send(const Message& message, Duration now, EventQueue& events);
  /// Handles the event that says that a wire has sent its first message.
  void sent(const Event& event, EventQueue& events);
  [[nodiscard]] bool is_stale(const Event& sent) const;

  /// Drops a round's messages, even those that are partly sent.
  void drop(std::uint64_t round, Duration now, EventQueue& events);

 private:
  struct Wire {
    /// The first is being sent.
    std::list<Message> queue;
    std::uint64_t serial = 0;
  };

  [[nodiscard]] double slowness(std::size_t worker) const {
    return link_.shared ? 1 : faults_.slowness(worker);
  }
  void start(std::uint64_t wire, Duration now, EventQueue& events);

  Link link_;
  const FaultModel& faults_;
  /// Only the wires that are busy.
  std::unordered_map<std::uint64_t, Wire> wires_;
  std::uint64_t serials_ = 0;
};

}  // namespace laggard
