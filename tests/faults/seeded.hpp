// What the simulations share. All that one does follows from its seed, which so replays it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <laggard/core/duration.hpp>

#include "core/purpose.hpp"

namespace laggard::simulation {

class Dice {
 public:
  explicit Dice(RandomStream random) : random_(random) {}
  explicit Dice(std::uint64_t seed) : random_(seed, Purpose::inputs) {}

  [[nodiscard]] std::size_t below(std::size_t count) { return random_.below(count); }
  [[nodiscard]] std::size_t from_1_to(std::size_t most) { return 1 + below(most); }
  [[nodiscard]] bool one_in(std::size_t count) { return below(count) == 0; }
  /// Whole milliseconds, so that events often tie.
  [[nodiscard]] Duration ms_below(std::size_t count) {
    return std::chrono::milliseconds(below(count));
  }

  /// Removes any one of `items`.
  template <class T>
  [[nodiscard]] T take(std::vector<T>& items) {
    std::swap(items[below(items.size())], items.back());
    T item = std::move(items.back());
    items.pop_back();
    return item;
  }

 private:
  RandomStream random_;
};

/// The first promise that was broken. It is kept and not thrown, as the runtime would catch it.
struct Verdict {
  void expect(bool holds, std::string_view promise) {
    if (!holds && broken.empty()) broken = promise;
  }

  std::string_view broken;
};

/// Runs the seeds that LAGGARD_SEEDS names, as "17" or "0-999999", or else the first 3,000. It
/// fails the test at the first one that breaks a promise.
void for_each_seed(Verdict (*simulate)(std::uint64_t seed));

}  // namespace laggard::simulation
