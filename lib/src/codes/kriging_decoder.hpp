#pragma once

#include <cstddef>
#include <vector>

#include <laggard/codes/code.hpp>

namespace laggard {

/// The *sites* are the distinct points of input space among a round's inputs and tasks. The inputs'
/// sites come first.
struct Sites {
  Matrix coordinates;
  std::vector<std::size_t> of_input;
  std::vector<std::size_t> of_task;
};

/// How much InputSpace favours the data's main directions. From 0.3 to 0.5 did best on LeNet-5.
inline constexpr double kriging_emphasis = 0.4;

/// Refuses a batch too large for a code that looks at every pair of inputs.
void check_pairwise(std::size_t points);

/// The median of the non-zero distances among the first `count` rows, or 1 if there are none.
[[nodiscard]] double typical_distance(MatrixView coordinates, std::size_t count);

/// Replaces the decoder and the quorum of an encoding whose tasks lie at these sites. An input
/// whose site has a reply is exact, and the others are predicted by kriging. The quorum is one
/// reply at each input's site.
[[nodiscard]] Encoding decoded_by_kriging(Encoding encoding, Sites sites);

}  // namespace laggard
