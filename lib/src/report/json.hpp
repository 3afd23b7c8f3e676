#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "core/members.hpp"
#include "core/setting.hpp"
#include "io/json.hpp"

namespace laggard {

[[nodiscard]] Json value_json(const SettingValue& value);

/// Every setting, or the `wanted` ones, by its key.
template <class Settings>
[[nodiscard]] Json config_json(const Settings& settings,
                               const SettingFilter& wanted = any_setting) {
  Json config;
  for (const auto& setting : Settings::table()) {
    if (wanted(setting)) config[setting.key()] = value_json(setting.get(settings));
  }
  return config;
}

/// A count is written without a fraction.
[[nodiscard]] Json number_json(double value);

/// Every field, by its name.
template <class Row>
[[nodiscard]] Json fields_json(const Row& row) {
  Json json;
  for (const auto& field : Row::fields()) json[field.name] = number_json(row.*field.member);
  return json;
}

/// The machine that this runs on.
[[nodiscard]] Json host_json();

/// The place of a figure in an object. Latencies are nested: latency_p50_ms is latency_ms.p50.
[[nodiscard]] Json& figure_in(Json& object, std::string_view name);

/// The keys of `rest`, after the `schema` of what commands print and this `version`.
[[nodiscard]] Json versioned(const Json& rest);

/// Bytes that are not UTF-8, as a file name may have, become U+FFFD.
[[nodiscard]] std::string dump(const Json& json, int indent);

}  // namespace laggard
