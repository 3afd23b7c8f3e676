#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include <laggard/runtime/task.hpp>

namespace laggard {

/// A task and the promise of its result. It is settled once, from any thread, by `run`, `reply` or
/// `fail`; destroying it before that fails it. It owns all that it needs, and may outlive its
/// cluster.
class Job {
 public:
  Job(Job&&) noexcept = default;
  Job& operator=(Job&& other) noexcept;
  ~Job();

  [[nodiscard]] const Task& task() const { return task_; }

  /// Calls `f` on this thread, unless the task has been cancelled, and settles with what it gives.
  void run() noexcept;

  /// Settle with a result that was computed some other way.
  void reply(std::vector<double> values) noexcept;
  void fail(const std::exception_ptr& error) noexcept;

 private:
  friend struct Round;
  struct Context;

  Job(Task task, std::uint64_t serial, std::shared_ptr<const Context> context);

  Task task_;
  std::uint64_t serial_;
  /// Null once settled.
  std::shared_ptr<const Context> context_;
};

/// Where `f` runs. The default is a TBB arena.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Takes the jobs that have just started. The event loop calls it, so it must not block.
  virtual void submit(std::vector<Job> jobs) = 0;
};

}  // namespace laggard
