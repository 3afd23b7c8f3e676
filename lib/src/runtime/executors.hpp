#pragma once

#include <cstddef>
#include <memory>

#include <laggard/runtime/executor.hpp>

namespace laggard {

/// Runs jobs on a TBB arena of up to `threads` threads, or of all that TBB allows if 0.
[[nodiscard]] std::shared_ptr<Executor> make_pool_executor(std::size_t threads);

/// Runs jobs on the loop's own thread. That suits only the virtual clock.
[[nodiscard]] std::shared_ptr<Executor> make_inline_executor();

}  // namespace laggard
