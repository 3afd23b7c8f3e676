// What waits for Python's threads to fetch it. So the event loop never needs the GIL, and no thread
// of C++ is ever inside a straggler's `f`.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <laggard/runtime/executor.hpp>
#include <laggard/stream/stream.hpp>

namespace laggard::python {

template <class Item>
class Mailbox {
 public:
  /// While it lives, what its thread puts into the mailbox comes here instead. A thread of Python's
  /// thus takes the direct results of its own call, and no other thread has to be woken.
  class Interception {
   public:
    explicit Interception(Mailbox& mailbox)
        : mailbox_(&mailbox), outer_(std::exchange(current, this)) {}
    Interception(const Interception&) = delete;
    Interception& operator=(const Interception&) = delete;
    /// What was not taken, because the call threw, goes into the mailbox after all.
    ~Interception() {
      current = outer_;
      for (Item& item : items_) mailbox_->put(std::move(item));
    }

    [[nodiscard]] std::vector<Item> take() { return std::exchange(items_, {}); }

   private:
    friend Mailbox;
    static inline thread_local Interception* current = nullptr;
    Mailbox* mailbox_;
    Interception* outer_;
    std::vector<Item> items_;
  };

  void put(Item item) {
    if (Interception* own = Interception::current; own != nullptr && own->mailbox_ == this)
      return own->items_.push_back(std::move(item));
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
    changed_.notify_one();
  }

  /// Waits for an item. There is none once the mailbox is closed and empty.
  std::optional<Item> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || !items_.empty(); });
    if (items_.empty()) return std::nullopt;
    std::optional<Item> item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool closed_ = false;
};

struct Mailboxes;

/// A stream's job. Once it is no longer needed, its number follows it through the mailbox.
struct StreamCall {
  StreamCall(Job given, const std::shared_ptr<Mailboxes>& to);

  Job job;
  Task task;
  std::uint64_t number;
  std::weak_ptr<Mailboxes> mailboxes;
  std::optional<std::stop_callback<std::function<void()>>> on_stop;
};

struct Ended {
  std::uint64_t round;
  std::exception_ptr error;
  Outcome outcome;
};

struct Answered {
  /// Python's own number for the request.
  std::uint64_t key;
  std::exception_ptr error;
  Answer answer;
};

struct Mailboxes final : Executor, std::enable_shared_from_this<Mailboxes> {
  /// A round's jobs, a stream's call, the number of a call that is no longer needed, or the message
  /// of a call's failure that no answer can name any more.
  using Work =
      std::variant<std::vector<Job>, std::shared_ptr<StreamCall>, std::uint64_t, std::string>;
  using Result = std::variant<Ended, Answered>;

  void submit(std::vector<Job> jobs) override {
    if (!streaming) return work.put(std::move(jobs));
    for (Job& job : jobs)
      work.put(std::make_shared<StreamCall>(std::move(job), shared_from_this()));
  }

  Mailbox<Work> work;
  Mailbox<Result> results;
  /// Whether the jobs are a stream's. A cluster never serves that and rounds at once.
  std::atomic<bool> streaming = false;
  std::atomic<std::uint64_t> calls = 0;
};

inline StreamCall::StreamCall(Job given, const std::shared_ptr<Mailboxes>& to)
    : job(std::move(given)), task(job.task()), number(to->calls++), mailboxes(to) {
  on_stop.emplace(task.stop_token, [this] {
    if (const auto open = mailboxes.lock()) open->work.put(number);
  });
}

}  // namespace laggard::python
