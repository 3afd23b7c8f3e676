#pragma once

#include "workloads/workload.hpp"

namespace laggard {

/// A dense matrix times each input. The matrix is read from `options.weights`, or else is a seeded
/// one of 500 rows whose outputs are about as large as its inputs.
[[nodiscard]] Workload matvec(const WorkloadOptions& options);

}  // namespace laggard
