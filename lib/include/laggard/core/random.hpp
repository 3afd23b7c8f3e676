#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace laggard {

/// What a stream is drawn for, so that no two uses of one seed share numbers. The values are part
/// of what a seed means, and never change.
enum class Purpose : std::uint64_t {
  delay = 1,
  drop = 2,
  stragglers = 3,
  burst = 4,
  slow_workers = 5,
  ties = 6,
  inputs = 7,
  trace_block = 8,
  trace_resample = 9,
  bootstrap = 10,
  pilot = 11,
  sketch = 12,
  noise = 13,
  comm = 14,
  gradient_code = 15,
  gradient_probe = 16,
  task_cost = 17,
};

/// Random numbers that depend on their key alone: not on the order in which streams are made, the
/// thread that draws or the standard library. The generator is SplitMix64.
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
