// What a search for a stream's workers and scheme found.
#pragma once

#include <string>

#include "experiment/planning/stream_search.hpp"

namespace laggard {

[[nodiscard]] std::string plan_text(const StreamChoice& choice);
[[nodiscard]] std::string stream_plan_json(const StreamChoice& choice);

/// results.json and results.csv.
[[nodiscard]] std::string results_json(const StreamChoice& choice);
[[nodiscard]] std::string results_csv(const StreamChoice& choice);

}  // namespace laggard
