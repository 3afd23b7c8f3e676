#include "runtime/inbox.hpp"

namespace laggard {

bool Inbox::post(Message message) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return false;
  messages_.push_back(std::move(message));
  announce();
  return true;
}

void Inbox::settle(Computed computed) {
  const std::scoped_lock lock(mutex_);
  if (!closed_) messages_.emplace_back(std::move(computed));
  --outstanding_.jobs;
  announce();
}

void Inbox::begin(Counter counter, std::size_t count) {
  const std::scoped_lock lock(mutex_);
  outstanding_.*counter += count;
}

void Inbox::end(Counter counter) {
  const std::scoped_lock lock(mutex_);
  --(outstanding_.*counter);
  announce();
}

Inbox::Outstanding Inbox::take(std::vector<Message>& messages) {
  const std::scoped_lock lock(mutex_);
  messages.swap(messages_);
  announced_ = false;
  return outstanding_;
}

void Inbox::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
}

bool Inbox::closed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

void Inbox::wait_for_work(Duration timeout) {
  std::unique_lock lock(mutex_);
  work_done_.wait_for(lock, timeout, [this] { return !outstanding_.working(); });
}

void Inbox::announce() {
  if (!outstanding_.working()) work_done_.notify_all();
  if (!closed_ && !std::exchange(announced_, true)) wake_();
}

}  // namespace laggard
