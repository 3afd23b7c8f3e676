#pragma once

#include <cstdint>
#include <string_view>

#include "core/limits.hpp"

namespace laggard {

/// The memory limit, together with what is already in use. Reading a file takes several steps, and
/// each allocates while the result of the last is still alive.
class MemoryBudget {
 public:
  /// A limit of which nothing is used yet.
  MemoryBudget(std::uint64_t max_memory) : max_memory_(max_memory) {}

  /// The budget for as long as `bytes` more are in use.
  [[nodiscard]] MemoryBudget holding(double bytes) const {
    MemoryBudget rest = *this;
    rest.held_ += bytes;
    return rest;
  }
  [[nodiscard]] MemoryBudget holding(std::string_view bytes) const {
    return holding(static_cast<double>(bytes.size()));
  }

  [[nodiscard]] std::uint64_t max_memory() const { return max_memory_; }
  [[nodiscard]] double held() const { return held_; }
  [[nodiscard]] bool allows(double bytes) const {
    return held_ + bytes <= static_cast<double>(max_memory_);
  }

  /// Refuses `what` if `bytes` more would exceed the limit.
  void check(std::string_view what, double bytes) const {
    check_memory(what, held_ + bytes, max_memory_);
  }

 private:
  std::uint64_t max_memory_;
  double held_ = 0;
};

/// The memory for `count` things of `size` bytes, as a double so that it cannot wrap around.
[[nodiscard]] constexpr double bytes_of(std::size_t count, std::size_t size) {
  return static_cast<double>(count) * static_cast<double>(size);
}

}  // namespace laggard
