// Measures the real time of encoding, decoding and `f` on this host. The virtual clock does not
// count these.
#pragma once

#include "experiment/run/run_plan.hpp"

namespace laggard {

struct CodingTime {
  Duration encode{};
  Duration decode{};

  [[nodiscard]] Duration total() const { return encode + decode; }
};

/// The coding time to budget for one round: twice the median of a few timings, rounded up to 0.1
/// ms. The factor of two allows for the cold caches of a real round.
[[nodiscard]] CodingTime measure_coding(const RunPlan& plan);

/// The median time of one call of `f`.
[[nodiscard]] Duration measure_f(const RunPlan& plan);

}  // namespace laggard
