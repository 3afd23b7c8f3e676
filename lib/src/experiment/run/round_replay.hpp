#pragma once

#include <vector>

#include <laggard/round/outcome.hpp>

#include "workloads/workload.hpp"

namespace laggard {

/// One round in full, for showing how its answer got better. It lasts for the call that gets it.
struct RoundReplay {
  struct Frame : Refinement {
    /// As a RoundScore has it.
    double mse = 0;
  };

  const Batch& batch;
  MatrixView exact;
  const Outcome& outcome;
  /// In time order. The last is the answer, if there is one.
  std::vector<Frame> frames;
};

}  // namespace laggard
