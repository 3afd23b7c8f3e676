// The files that settings name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/setting.hpp"
#include "delay/trace.hpp"

namespace laggard {

/// The file that this value of a setting names, if any. The file name is a suffix of the value.
[[nodiscard]] inline std::optional<std::string> named_file(const Setting& setting,
                                                           const std::string& value) {
  if (setting.has(Trait::file) && !value.empty()) return value;
  return setting.has(Trait::delay) ? trace_file(value) : std::nullopt;
}

/// Every file that the settings name, in the order of their table.
template <class Settings>
[[nodiscard]] std::vector<std::string> named_files(const Settings& settings) {
  std::vector<std::string> files;
  for (const auto& setting : Settings::table()) {
    if (auto file = named_file(setting, to_text(setting.get(settings)))) files.push_back(*file);
  }
  return files;
}

}  // namespace laggard
