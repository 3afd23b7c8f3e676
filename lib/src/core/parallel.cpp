#include "core/parallel.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace laggard {

bool can_use_tbb() {
  static const pid_t first_user = getpid();
  return getpid() == first_user;
}

void for_each_block(std::size_t size, std::size_t block, std::size_t work,
                    const std::function<void(std::size_t first, std::size_t count)>& body) {
  constexpr std::size_t worth_a_thread = 1 << 20;
  const auto run = [&](std::size_t first) { body(first, std::min(block, size - first)); };
  if (work < worth_a_thread || size <= block || !can_use_tbb()) {
    for (std::size_t first = 0; first < size; first += block) run(first);
    return;
  }
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see the synchronisation inside a prebuilt TBB, so use plain threads.
  for_each_in_order((size + block - 1) / block, 2, [&](std::size_t i) { run(i * block); });
#else
  // Isolation stops the waiting caller from picking up a long, unrelated task from its arena.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, size, block, run); });
#endif
}

void for_each_in_order(std::size_t count, std::size_t threads,
                       const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) body(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> running(std::min(count, threads));
  for (std::future<void>& thread : running) thread = std::async(std::launch::async, work);
  for (std::future<void>& thread : running) thread.get();
}

}  // namespace laggard
