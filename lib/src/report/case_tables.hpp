#pragma once

#include <string>

#include "experiment/sweep/results.hpp"

namespace laggard {

/// For a sweep whose cases have no axes but their schemes, and share their sizes and stragglers:
/// a short table of each case, with what was found about it.
[[nodiscard]] std::string case_tables(const Results& results);

}  // namespace laggard
