#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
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

  /// Finishes what is queued and ends the thread. Later errands run on the thread that posts them.
  void close();

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> errands_;
  bool closed_ = false;
  std::thread thread_;
};

}  // namespace laggard
