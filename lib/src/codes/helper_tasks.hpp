// What the codes share whose first tasks are the inputs, and whose others are for a helper.
#pragma once

#include <cstddef>
#include <span>

#include <laggard/codes/code.hpp>

namespace laggard {

/// Throws InputError unless a helper can cost so many calls of `f`.
void check_helper_cost(double cost);

/// The inputs, and then `count` rows of zeros for the helper. The decoder is left to the caller.
[[nodiscard]] Encoding with_helper_tasks(MatrixView inputs, std::size_t count, double cost);

/// The replies of `f` itself, with the other inputs missing, and with no estimates.
[[nodiscard]] Decoding exact_answers(std::span<const Reply> replies, std::size_t inputs);

}  // namespace laggard
