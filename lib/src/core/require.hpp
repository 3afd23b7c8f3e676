#pragma once

#include <utility>

#include <fmt/core.h>
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <laggard/core/error.hpp>

namespace laggard {

/// Throws an InputError. Messages start in lower case, name the cause and, where there is one, the
/// fix.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

/// Refuses unless `condition` holds.
template <class... Args>
void require(bool condition, fmt::format_string<Args...> message, Args&&... args) {
  if (!condition) refuse(message, std::forward<Args>(args)...);
}

}  // namespace laggard
