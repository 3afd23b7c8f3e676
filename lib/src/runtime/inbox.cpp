#include "runtime/inbox.hpp"

namespace laggard {

bool Inbox::post(Call call) {
  std::unique_lock lock(mutex_);
  if (closed_) return false;
  messages_.emplace_back(std::move(call));
  announce(std::move(lock));
  return true;
}

void Inbox::settle(Computed computed) {
  std::unique_lock lock(mutex_);
  if (!closed_) messages_.emplace_back(std::move(computed));
  count_down(&Outstanding::jobs);
  announce(std::move(lock));
}

void Inbox::begin(Counter counter, std::size_t count) {
  const std::scoped_lock lock(mutex_);
  outstanding_.*counter += count;
}

void Inbox::end(Counter counter) {
  std::unique_lock lock(mutex_);
  count_down(counter);
  if (clock_ == Clock::virtual_time) announce(std::move(lock));
}

Inbox::Outstanding Inbox::take(Mail& messages) {
  const std::scoped_lock lock(mutex_);
  messages.swap(messages_);
  announced_ = false;
  return outstanding_;
}

void Inbox::close() {
  const std::scoped_lock lock(mutex_, wake_mutex_);
  closed_ = true;
}

void Inbox::wait_for_work(Duration timeout) {
  std::unique_lock lock(mutex_);
  work_done_.wait_for(lock, timeout, [this] { return !outstanding_.working(); });
}

void Inbox::count_down(Counter counter) {
  --(outstanding_.*counter);
  if (!outstanding_.working()) work_done_.notify_all();
}

void Inbox::announce(std::unique_lock<std::mutex> lock) {
  if (std::exchange(announced_, true)) return;
  // If the loop were woken under the lock it would block, and on a busy core lose its time slice.
  lock.unlock();
  const std::scoped_lock waking(wake_mutex_);
  if (!closed_) wake_();
}

}  // namespace laggard
