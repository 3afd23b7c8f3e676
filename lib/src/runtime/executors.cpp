#include "runtime/executors.hpp"

#include <algorithm>
#include <utility>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

namespace laggard {
namespace {

class PoolExecutor final : public Executor {
 public:
  // No slot is kept for an outside thread, as none ever joins.
  explicit PoolExecutor(std::size_t threads) : arena_(static_cast<int>(threads), 0) {}

  void submit(std::vector<Job> jobs) override {
    for (Job& job : jobs) arena_.enqueue(Run{std::move(job)});
  }

 private:
  /// TBB calls its tasks as const.
  struct Run {
    mutable Job job;
    void operator()() const { job.run(); }
  };

  tbb::task_arena arena_;
};

class InlineExecutor final : public Executor {
 public:
  void submit(std::vector<Job> jobs) override {
    for (Job& job : jobs) job.run();
  }
};

}  // namespace

std::shared_ptr<Executor> make_pool_executor(std::size_t threads) {
  // TBB's limit counts the calling thread, and it prints a warning if asked for more.
  const std::size_t limit =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const std::size_t allowed = std::max<std::size_t>(limit, 2) - 1;
  return std::make_shared<PoolExecutor>(threads == 0 ? allowed : std::min(threads, allowed));
}

std::shared_ptr<Executor> make_inline_executor() { return std::make_shared<InlineExecutor>(); }

}  // namespace laggard
