#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace laggard {

/// Whether every value is finite. The loop is branch-free for speed, because it runs on every input
/// and every reply.
[[nodiscard]] inline bool all_finite(std::span<const double> values) {
  // Adding one to an exponent of all ones carries into the sign bit.
  constexpr std::uint64_t exponent = 0x7ffULL << 52;
  std::uint64_t carries = 0;
  for (const double value : values) {
    carries |= (std::bit_cast<std::uint64_t>(value) & exponent) + (1ULL << 52);
  }
  return carries >> 63 == 0;
}

}  // namespace laggard
