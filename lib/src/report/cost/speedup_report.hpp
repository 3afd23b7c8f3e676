#pragma once

#include <string>

#include "experiment/cost/speedup.hpp"

namespace laggard {

[[nodiscard]] std::string speedup_text(const SpeedupModel& model);
[[nodiscard]] std::string speedup_json(const SpeedupModel& model);

}  // namespace laggard
