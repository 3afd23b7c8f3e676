#pragma once

#include <exception>

namespace laggard {

/// What `work` threw, or null. The handler is over by then, so if the exception goes to another
/// thread, only exception_ptrs own it.
template <class Work>
[[nodiscard]] std::exception_ptr thrown_by(const Work& work) noexcept {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace laggard
