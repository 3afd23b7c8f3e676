#pragma once

#include <string>

#include "report/json.hpp"

namespace laggard {

/// Throws InputError unless the page can draw `results`, a study read from the file `name`.
void check_study(const Json& results, const std::string& name);

}  // namespace laggard
