#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>

namespace laggard {

/// The n-th multiple of the golden ratio, modulo 1. Any run of consecutive points fills the unit
/// interval about as evenly as that many points can.
[[nodiscard]] inline double golden_sequence(std::size_t n) {
  return std::fmod(static_cast<double>(n) * std::numbers::phi, 1);
}

}  // namespace laggard
