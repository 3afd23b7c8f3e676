#pragma once

#include <exception>

namespace laggard {

/// Returns the exception that `work` threw, or null. The catch block has ended by then, so only
/// exception_ptrs own the exception if it is passed to another thread.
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
