#pragma once

#include "workloads/workload.hpp"

namespace laggard {

/// The flow of water through a borehole between two aquifers, in m³ a year, a standard test for
/// emulators. Its eight inputs are in their own units, which span six orders of magnitude.
[[nodiscard]] Workload borehole(const WorkloadOptions& options);

}  // namespace laggard
