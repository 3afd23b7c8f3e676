#pragma once

#include <cstddef>

#include <laggard/runtime/function.hpp>

namespace laggard {

/// A parity model for the built-in LeNet-5, with the same layers. Throws InputError if there is
/// none for groups of this size.
[[nodiscard]] Function lenet5_parity(std::size_t group);

}  // namespace laggard
