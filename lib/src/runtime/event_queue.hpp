#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include <laggard/core/duration.hpp>

namespace laggard {

/// Something that is due at a time. Events are delivered in the order of their fields, which is
/// the whole tie rule, on both clocks.
struct Event {
  /// At one instant, in this order. The deadline is last, so a reply that meets it exactly counts.
  enum class Kind : std::uint8_t {
    alarm,
    start,
    error,
    estimate,
    refusal,
    sent,
    delivery,
    worker,
    receipt,
    timer,
    deadline
  };

  Duration at{};
  Kind kind = Kind::alarm;
  std::uint64_t round = 0;
  /// A worker's place in its round's seeded permutation.
  std::uint64_t rank = 0;
  /// The worker, the ticket, the wire or the alarm.
  std::uint64_t subject = 0;
  /// Which of the worker's tasks, or of the wire's messages.
  std::uint64_t serial = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that orderings compare with
  friend auto operator<=>(const Event&, const Event&) = default;
};

/// Events in order. None is ever cancelled: the owner says which have gone stale.
class EventQueue {
 public:
  explicit EventQueue(std::function<bool(const Event&)> is_stale)
      : is_stale_(std::move(is_stale)) {}

  /// Makes room for so many in all.
  void reserve(std::size_t events) { heap_.reserve(events); }

  void push(const Event& event) {
    // Stale events in the far future would never reach the front, and would pile up.
    if (heap_.size() >= next_purge_) {
      std::erase_if(heap_, std::ref(is_stale_));
      std::ranges::make_heap(heap_, std::greater());
      next_purge_ = 2 * heap_.size() + first_purge;
    }
    heap_.push_back(event);
    std::ranges::push_heap(heap_, std::greater());
  }

  /// The first event that is not stale, or null.
  [[nodiscard]] const Event* front() {
    while (!heap_.empty() && is_stale_(heap_.front())) pop();
    return heap_.empty() ? nullptr : &heap_.front();
  }

  void pop() {
    std::ranges::pop_heap(heap_, std::greater());
    heap_.pop_back();
  }

 private:
  static constexpr std::size_t first_purge = 1024;

  std::function<bool(const Event&)> is_stale_;
  std::vector<Event> heap_;
  std::size_t next_purge_ = first_purge;
};

}  // namespace laggard
