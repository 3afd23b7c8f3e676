#pragma once

#include <memory>
#include <optional>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

#include "core/prompt_thread.hpp"

namespace laggard {

/// A caller's Asio context, or else one with a thread of its own.
class EventLoop {
 public:
  using Context = boost::asio::io_context;
  /// Keeps the context's `run` from returning.
  using Guard = boost::asio::executor_work_guard<Context::executor_type>;

  explicit EventLoop(Context* callers)
      : own_(callers == nullptr ? std::make_shared<Context>(1) : nullptr),
        context_(callers == nullptr ? *own_ : *callers) {
    if (!own_) return;
    guard_.emplace(keep_running());
    thread_ = std::thread([own = own_] {
      ask_for_prompt_wake_ups();
      own->run();
    });
  }
  ~EventLoop() { join(); }

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] bool is_own() const { return own_ != nullptr; }
  [[nodiscard]] Guard keep_running() const { return Guard(context_.get_executor()); }

  /// Lets a thread of its own finish what was posted, and end.
  void join() {
    guard_.reset();
    if (!thread_.joinable()) return;
    thread_.get_id() == std::this_thread::get_id() ? thread_.detach() : thread_.join();
  }

 private:
  /// Shared with the thread, which outlives the loop if a callback destroys the cluster.
  std::shared_ptr<Context> own_;
  Context& context_;
  std::optional<Guard> guard_;
  std::thread thread_;
};

}  // namespace laggard
