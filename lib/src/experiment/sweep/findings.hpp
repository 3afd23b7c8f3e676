#pragma once

#include <span>
#include <vector>

#include "experiment/sweep/results.hpp"

namespace laggard {

/// Describes in plain sentences which series wins where, with one paragraph for each combination of
/// the axes other than the main one. A series wins only if the paired confidence intervals show
/// that it beats every other series. Otherwise it ties with those that it does not clearly beat.
[[nodiscard]] std::vector<Finding> findings(std::span<const CellResult> cells,
                                            std::span<const Slope> slopes);

}  // namespace laggard
