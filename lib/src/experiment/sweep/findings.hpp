#pragma once

#include <span>
#include <vector>

#include "experiment/sweep/results.hpp"

namespace laggard {

/// Who wins where, in plain sentences: a paragraph for each stretch along the main axis. A series
/// wins only if its paired interval leaves no doubt; otherwise those in doubt tie.
[[nodiscard]] std::vector<Finding> findings(std::span<const CellResult> cells,
                                            std::span<const Slope> slopes);

}  // namespace laggard
