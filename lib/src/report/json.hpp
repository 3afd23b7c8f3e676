#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "experiment/settings.hpp"

namespace laggard {

/// Keys keep the order in which they were set. NaN and infinity are written as null.
using Json = nlohmann::ordered_json;

[[nodiscard]] Json value_json(const SettingValue& value);

/// Every setting, by its key.
[[nodiscard]] Json config_json(const RunSettings& settings);

/// The machine that this runs on.
[[nodiscard]] Json host_json();

/// Bytes that are not UTF-8, as a file name may have, become U+FFFD.
[[nodiscard]] std::string dump(const Json& json, int indent);

}  // namespace laggard
