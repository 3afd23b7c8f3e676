// A study as a results.json.
#pragma once

#include <string>
#include <string_view>

#include "report/json.hpp"
#include "report/study.hpp"

namespace laggard {

/// The text of a results.json: `schema`, `version`, `kind` and `host`, then the keys of the object
/// `data`, then `study`. Throws std::logic_error if `data` has one of those five keys itself.
[[nodiscard]] std::string study_json(std::string_view kind, const Study& study, Json data);

}  // namespace laggard
