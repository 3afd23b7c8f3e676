#include "runtime/lane.hpp"

#include <utility>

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

void Lane::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closed_ || !errands_.empty(); });
    if (errands_.empty()) return;
    std::function<void()> errand = std::move(errands_.front());
    errands_.pop_front();
    lock.unlock();
    std::exchange(errand, nullptr)();
    lock.lock();
  }
}

}  // namespace laggard
