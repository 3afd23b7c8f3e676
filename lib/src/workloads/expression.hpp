#pragma once

#include <string>

#include <laggard/runtime/function.hpp>

namespace laggard {

/// A muparser expression in `x`, applied to each number of an input. Throws InputError.
[[nodiscard]] Function parse_expression(const std::string& text);

}  // namespace laggard
