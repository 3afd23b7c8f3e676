#include "runtime/executors.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "core/parallel.hpp"

namespace laggard {
namespace {

/// Yields the core, so that the loop, which a reply has just woken, need not wait for the next
/// job's time slice to end. On a shared host a yield can cost a slice too, so it yields every 2 ms
/// at most.
void give_way() {
  thread_local std::chrono::steady_clock::time_point last;
  if (std::chrono::steady_clock::now() - last < std::chrono::milliseconds(2)) return;
  std::this_thread::yield();
  last = std::chrono::steady_clock::now();
}

class PoolExecutor final : public Executor {
 public:
  // No slot of the arena is kept for an outside thread, as none ever joins.
  explicit PoolExecutor(std::size_t threads)
      : threads_(threads), arena_(static_cast<int>(threads), 0) {}

  /// Starts a task for each thread, and not for each job. They take the jobs in turn.
  void submit(std::vector<Job> jobs) override {
    const auto batch = std::make_shared<JobBatch>(std::move(jobs));
    for (std::size_t i = 0; i < std::min(threads_, batch->jobs.size()); ++i) {
      const auto work = [batch] {
        for (std::size_t job = batch->next++; job < batch->jobs.size(); job = batch->next++) {
          // Moved out, so that a finished job holds on to nothing while another runs long.
          Job(std::move(batch->jobs[job])).run();
          give_way();
        }
      };
      uses_tbb_ ? arena_.enqueue(work) : std::thread(work).detach();
    }
  }

 private:
  struct JobBatch {
    explicit JobBatch(std::vector<Job> all) : jobs(std::move(all)) {}

    std::vector<Job> jobs;
    std::atomic<std::size_t> next = 0;
  };

  std::size_t threads_;
  bool uses_tbb_ = can_use_tbb();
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
