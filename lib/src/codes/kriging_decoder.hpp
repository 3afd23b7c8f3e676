#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <laggard/codes/code.hpp>

namespace laggard {

class Recollection;

/// The *sites* are the distinct points of input space among a round's inputs and tasks. The inputs'
/// sites come first.
struct Sites {
  Matrix points;
  std::vector<std::size_t> of_input;
  std::vector<std::size_t> of_task;
};

/// How much InputSpace favours the data's main directions. From 0.3 to 0.5 did best on LeNet-5.
inline constexpr double kriging_emphasis = 0.4;

/// Refuses a batch too large for a code that looks at every pair of inputs.
void check_pairwise(std::size_t points);

/// Finds the sites of any code's tasks. Throws InputError if they are not of the inputs' width.
[[nodiscard]] Sites sites_of(MatrixView inputs, const Encoding& encoding);

/// Replaces the decoder and the quorum of an encoding whose tasks lie at these sites. An input
/// whose site has a reply is exact, and the others are predicted by kriging, also from the `past`
/// if there is one. The quorum is one reply at each input's site.
[[nodiscard]] Encoding decoded_by_kriging(Encoding encoding, Sites sites,
                                          std::shared_ptr<const Recollection> past = nullptr);

/// What Kriging encodes. With a `past`, the spare workers copy the inputs that it predicts worst.
[[nodiscard]] Encoding kriging_encoding(MatrixView inputs, std::size_t workers,
                                        std::shared_ptr<const Recollection> past);

}  // namespace laggard
