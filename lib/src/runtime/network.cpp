#include "runtime/network.hpp"

#include <vector>

namespace laggard {

void Network::send(const Message& message, Duration now, EventQueue& events) {
  const bool is_reply = message.arrival.kind == Event::Kind::receipt;
  const std::uint64_t wire = 2 * (link_.shared ? 0 : message.worker) + (is_reply ? 1 : 0);
  std::list<Message>& queue = wires_[wire].queue;
  queue.push_back(message);
  if (queue.size() == 1) start(wire, now, events);
}

void Network::sent(const Event& event, EventQueue& events) {
  std::list<Message>& queue = wires_.at(event.subject).queue;
  Event arrival = queue.front().arrival;
  arrival.at = event.at + latency(queue.front().worker);
  events.push(arrival);
  queue.pop_front();
  start(event.subject, event.at, events);
}

bool Network::is_stale(const Event& sent) const {
  const auto wire = wires_.find(sent.subject);
  return wire == wires_.end() || wire->second.serial != sent.serial;
}

void Network::drop(std::uint64_t round, Duration now, EventQueue& events) {
  const auto is_dropped = [&](const Message& message) { return message.arrival.round == round; };
  std::vector<std::uint64_t> freed;
  for (auto& [number, wire] : wires_) {
    if (is_dropped(wire.queue.front())) freed.push_back(number);
    wire.queue.remove_if(is_dropped);
  }
  for (const std::uint64_t wire : freed) start(wire, now, events);
}

void Network::start(std::uint64_t wire, Duration now, EventQueue& events) {
  auto& [queue, serial] = wires_.at(wire);
  if (queue.empty()) {
    wires_.erase(wire);
    return;
  }
  const Duration done = now + sending_time(queue.front().worker, queue.front().values);
  events.push(
      {.at = done, .kind = Event::Kind::sent, .subject = wire, .serial = serial = ++serials_});
}

}  // namespace laggard
