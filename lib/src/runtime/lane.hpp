#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace laggard {

/// A thread that runs errands in order, started by the first of them.
class Lane {
 public:
  Lane() = default;
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() { close(); }

  void post(std::function<void()> errand);
  /// Has the thread awake around then, as an errand is likely. Waking takes longer than many do.
  void expect_errand(std::chrono::steady_clock::time_point at);

  /// Finishes what is queued and ends the thread. Later errands run on the thread that posts them.
  void close();

 private:
  void serve();
  void idle(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> errands_;
  std::optional<std::chrono::steady_clock::time_point> expected_;
  bool closed_ = false;
  std::thread thread_;
};

}  // namespace laggard
