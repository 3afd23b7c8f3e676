#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <set>

namespace laggard {

/// Limits the encodings that run on after their rounds have stopped. Without a limit, a code that
/// is slower than its deadline would take one more thread, and more memory, with every round.
class AbandonedEncodings {
 public:
  /// The state of one round's encoding.
  struct Ticket {
    /// Identifies the code.
    const void* code;
    bool running = false;
    bool stopped = false;
  };

  /// If `wait` is set, waits while the code is at its limit. False if the round has stopped.
  [[nodiscard]] bool begin(Ticket& ticket, bool wait) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] {
      return !wait || ticket.stopped || codes_.count(ticket.code) < most_for_a_code;
    });
    return ticket.running = !ticket.stopped;
  }

  void end(Ticket& ticket) {
    const std::scoped_lock lock(mutex_);
    ticket.running = false;
    if (!ticket.stopped) return;
    codes_.erase(codes_.find(ticket.code));
    changed_.notify_all();
  }

  /// The round has stopped.
  void stop(Ticket& ticket) {
    const std::scoped_lock lock(mutex_);
    ticket.stopped = true;
    if (ticket.running) codes_.insert(ticket.code);
    changed_.notify_all();
  }

 private:
  static constexpr std::size_t most_for_a_code = 2;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// An entry for each abandoned encoding.
  std::multiset<const void*> codes_;
};

}  // namespace laggard
