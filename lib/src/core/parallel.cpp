#include "core/parallel.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace laggard {

void for_each_block(std::size_t size, std::size_t block, std::size_t work,
                    const std::function<void(std::size_t first, std::size_t count)>& body) {
  constexpr std::size_t worth_a_thread = 1 << 20;
  const auto run = [&](std::size_t first) { body(first, std::min(block, size - first)); };
  if (work < worth_a_thread || size <= block) {
    for (std::size_t first = 0; first < size; first += block) run(first);
    return;
  }
  // Isolated, a waiting caller cannot pick up some long, unrelated task of its arena.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, size, block, run); });
}

}  // namespace laggard
