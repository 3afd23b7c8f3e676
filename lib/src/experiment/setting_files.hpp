// The files that settings name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/setting.hpp"
#include "delay/trace.hpp"
#include "workloads/user_model.hpp"

namespace laggard {

/// The file that this value of a setting names, if any.
[[nodiscard]] inline std::optional<std::string> named_file(const Setting& setting,
                                                           const std::string& value) {
  if (setting.has(Trait::file) && !value.empty()) return value;
  if (setting.has(Trait::workload)) return model_file(value);
  return setting.has(Trait::delay) ? trace_file(value) : std::nullopt;
}

/// The value with another path for the `file` that it names.
[[nodiscard]] inline std::string with_file(const Setting& setting, std::string value,
                                           const std::string& file, const std::string& path) {
  return value.replace(setting.has(Trait::file) ? 0 : value.find(':') + 1, file.size(), path);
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
