#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <laggard/codes/code.hpp>

namespace laggard {

/// Row i of `values` as the reply to task `arrived[i]`, in the form that a Decoder takes. Throws
/// InputError if there is none, or one is repeated, not finite or to no task.
[[nodiscard]] std::vector<Reply> checked_replies(MatrixView values,
                                                 std::span<const std::size_t> arrived,
                                                 std::size_t tasks);

}  // namespace laggard
