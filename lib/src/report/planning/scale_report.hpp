// What `laggard scale` measured, as text and as files.
#pragma once

#include <string>

#include "experiment/planning/scale.hpp"
#include "report/study.hpp"

namespace laggard {

[[nodiscard]] Study scale_study(const ScaleResults& results);
[[nodiscard]] std::string scale_text(const ScaleResults& results);

[[nodiscard]] std::string results_json(const ScaleResults& results);
/// A row per measurement.
[[nodiscard]] std::string results_csv(const ScaleResults& results);

}  // namespace laggard
