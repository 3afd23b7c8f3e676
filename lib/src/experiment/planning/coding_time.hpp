// What the virtual clock leaves out, timed on this host.
#pragma once

#include "experiment/run/run_plan.hpp"

namespace laggard {

struct CodingTime {
  Duration encode{};
  Duration decode{};

  [[nodiscard]] Duration total() const { return encode + decode; }
};

/// What to allow for a round: twice the median of a few timings, as a real round finds the caches
/// cold, rounded up to 0.1 ms.
[[nodiscard]] CodingTime measure_coding(const RunPlan& plan);

/// The median time of one call of `f`.
[[nodiscard]] Duration measure_f(const RunPlan& plan);

}  // namespace laggard
