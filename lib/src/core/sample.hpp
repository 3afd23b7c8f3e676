#pragma once

#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <laggard/core/random.hpp>

namespace laggard {

/// `count` different numbers below `population`, in random order. A longer sample from the same
/// stream starts with the shorter one.
[[nodiscard]] inline std::vector<std::size_t> sample(RandomStream& random, std::size_t population,
                                                     std::size_t count) {
  std::vector<std::size_t> members(population);
  std::iota(members.begin(), members.end(), 0);
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(members[i], members[i + random.below(population - i)]);
  }
  members.resize(count);
  return members;
}

}  // namespace laggard
