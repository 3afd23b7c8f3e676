#pragma once

#include <string>

#include "experiment/planning/speedup.hpp"

namespace laggard {

[[nodiscard]] std::string speedup_text(const SpeedupModel& model);
[[nodiscard]] std::string speedup_json(const SpeedupModel& model);

}  // namespace laggard
