#include <laggard/core/random.hpp>

#include <cmath>
#include <numbers>

namespace laggard {

std::size_t RandomStream::below(std::size_t count) {
  // Reject the first (2^64 mod count) values, which would make small results more likely.
  const std::uint64_t biased = -static_cast<std::uint64_t>(count) % count;
  std::uint64_t value = bits();
  while (value < biased) value = bits();
  return value % count;
}

double RandomStream::exponential() { return -std::log(uniform()); }

double RandomStream::normal() {
  const double radius = std::sqrt(2 * exponential());  // Box and Muller
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

}  // namespace laggard
