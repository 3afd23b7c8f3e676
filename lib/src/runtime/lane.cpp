#include "runtime/lane.hpp"

#include <utility>

#include "core/prompt_thread.hpp"

namespace laggard {

void Lane::post(std::function<void()> errand) {
  std::unique_lock lock(mutex_);
  if (closed_) {
    lock.unlock();
    errand();
    return;
  }
  if (!thread_.joinable()) thread_ = std::thread(&Lane::serve, this);
  errands_.push_back(std::move(errand));
  // Or the thread would wake only to block on the lock.
  lock.unlock();
  changed_.notify_one();
}

void Lane::expect_errand(std::chrono::steady_clock::time_point at) {
  std::unique_lock lock(mutex_);
  if (std::exchange(expected_, at) == at) return;
  lock.unlock();
  changed_.notify_one();
}

void Lane::close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }
  if (thread_.joinable()) thread_.join();
}

void Lane::idle(std::unique_lock<std::mutex>& lock) {
  constexpr std::chrono::microseconds margin(150);
  const auto now = std::chrono::steady_clock::now();
  if (!expected_ || now > *expected_ + margin) return changed_.wait(lock);
  if (now < *expected_ - margin) return void(changed_.wait_until(lock, *expected_ - margin));
  // It spins, as yielding on a busy host would cost it a whole time slice.
  lock.unlock();
  while (std::chrono::steady_clock::now() < now + std::chrono::microseconds(2)) {
  }
  lock.lock();
}

void Lane::serve() {
  ask_for_prompt_wake_ups();
  std::unique_lock lock(mutex_);
  while (true) {
    while (!closed_ && errands_.empty()) idle(lock);
    if (errands_.empty()) return;
    std::function<void()> errand = std::move(errands_.front());
    errands_.pop_front();
    lock.unlock();
    std::exchange(errand, nullptr)();
    lock.lock();
  }
}

}  // namespace laggard
