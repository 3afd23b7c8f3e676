#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <laggard/codes/code.hpp>

namespace laggard {

/// Converts row i of `values` into the reply to task `arrived[i]`, in the form that a Decoder
/// takes. Throws InputError if there are no replies, or if a reply is repeated, is not finite, or
/// belongs to a task that does not exist.
[[nodiscard]] std::vector<Reply> checked_replies(MatrixView values,
                                                 std::span<const std::size_t> arrived,
                                                 std::size_t tasks);

}  // namespace laggard
