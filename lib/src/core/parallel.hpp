#pragma once

#include <cstddef>
#include <functional>

namespace laggard {

/// Call this before each use of TBB. It returns false in a process that was forked after TBB was
/// used, because TBB would rely on threads that the child does not have.
[[nodiscard]] bool can_use_tbb();

/// Calls `body(first, count)` for consecutive blocks of `block` indices that cover 0 to `size` - 1.
///
/// `work` is a rough count of the arithmetic operations in all blocks. The blocks run on several
/// threads only if there is enough work to justify waking them. The caller takes part, so it never
/// waits for a busy pool. The blocks are the same at every thread count, and so are the results.
void for_each_block(std::size_t size, std::size_t block, std::size_t work,
                    const std::function<void(std::size_t first, std::size_t count)>& body);

/// Calls `body(i)` for each i below `count`, starting them in order on up to `threads` threads of
/// its own. That suits long calls of uneven length. The first exception is rethrown at the end.
void for_each_in_order(std::size_t count, std::size_t threads,
                       const std::function<void(std::size_t)>& body);

}  // namespace laggard
