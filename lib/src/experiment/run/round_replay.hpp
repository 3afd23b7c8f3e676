#pragma once

#include <vector>

#include <laggard/round/outcome.hpp>

#include "workloads/workload.hpp"

namespace laggard {

/// A full record of one round, for showing how its answer improved. Its references are valid only
/// during the callback that receives it.
struct RoundReplay {
  struct Frame : Refinement {
    /// Computed in the same way as RoundScore::mse.
    double mse = 0;
  };

  const Batch& batch;
  MatrixView exact;
  const Outcome& outcome;
  /// In time order. The last is the answer, if there is one.
  std::vector<Frame> frames;
};

}  // namespace laggard
