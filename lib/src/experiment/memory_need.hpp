#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/limits.hpp"

namespace laggard {

/// An estimate of the peak memory of many runs, in bytes.
struct MemoryNeed {
  /// What is held until the end. It starts with the program, its libraries and the report's page.
  double kept = 16e6;
  /// What the largest job takes while it runs.
  double per_thread = 0;
  std::uint64_t limit = UINT64_MAX;

  void add_job(double bytes, std::uint64_t max_memory) {
    per_thread = std::max(per_thread, bytes);
    limit = std::min(limit, max_memory);
  }

  [[nodiscard]] bool fits() const { return kept + per_thread <= static_cast<double>(limit); }
  /// Refuses `what` if it does not fit even on one thread.
  void check(std::string_view what) const { check_memory(what, kept + per_thread, limit); }

  /// What is left while so many threads are at work.
  [[nodiscard]] double spare(std::size_t threads) const {
    return std::max(static_cast<double>(limit) - kept - per_thread * static_cast<double>(threads),
                    0.0);
  }

  /// As many of the `wanted` threads as fit, and at least one.
  [[nodiscard]] std::size_t threads_that_fit(std::size_t wanted) const {
    const double fitting = (static_cast<double>(limit) - kept) / per_thread;
    return static_cast<std::size_t>(std::max(std::min(fitting, static_cast<double>(wanted)), 1.0));
  }
};

}  // namespace laggard
