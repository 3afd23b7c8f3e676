#pragma once

#include <cstddef>

namespace laggard {

/// Lost replies, slow workers and noise, on top of a delay model. Losses are drawn afresh each
/// round over all the workers, whether or not a scheme uses them.
struct Faults {
  /// Each reply is lost with this probability.
  double drop = 0;
  /// An alternative to `drop`: exactly this many workers lose their replies in each round.
  std::size_t stragglers = 0;
  /// The `stragglers` are all neighbours, which is a curve code's worst case.
  bool contiguous = false;
  /// The losses of `drop` or `stragglers` come in runs of neighbours this long on average. Zero
  /// leaves them independent.
  double burst = 0;

  /// This share of the workers, the same ones in every round, take `slow_factor` times as long.
  double slow_share = 0;
  double slow_factor = 10;

  /// Normal noise with this standard deviation is added to every value of every reply.
  double noise = 0;
};

}  // namespace laggard
