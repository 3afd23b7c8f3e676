#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace laggard {

/// What a random stream is used for. It is part of the stream's key, so that different uses of the
/// same seed get different numbers.
enum class Purpose : std::uint64_t;

/// A stream of random numbers that depends only on its key, which is the constructor's arguments.
/// It does not depend on the order in which streams are created, on the thread, or on the standard
/// library. The generator is SplitMix64. A DelayModel gets its stream from a DrawKey.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, Purpose purpose, std::uint64_t round = 0,
               std::uint64_t worker = 0, std::uint64_t ordinal = 0) {
    for (const auto word : {seed, static_cast<std::uint64_t>(purpose), round, worker, ordinal}) {
      state_ ^= word;
      state_ = bits();
    }
  }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// Uniform on (0, 1), both ends excluded.
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
  /// Uniform on 0 to `count` - 1.
  std::size_t below(std::size_t count);
  /// Exponential with mean 1.
  double exponential();
  /// Normal with mean 0 and variance 1.
  double normal();

 private:
  std::uint64_t state_ = 0;
};

}  // namespace laggard
