#include "command.hpp"

#include <filesystem>

#include "core/require.hpp"
#include "terminal.hpp"

namespace laggard::cli {

std::string Arguments::get(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second;
}

RunSettings Arguments::apply_to(RunSettings settings) const {
  for (const auto& [name, value] : values_) {
    if (const Setting* setting = find_setting(name)) setting->set(settings, value);
  }
  return settings;
}

std::vector<Flag> setting_flags(const RunSettings& defaults,
                                const std::function<bool(const Setting&)>& wanted) {
  std::vector<Flag> flags;
  for (const Setting& setting : all_settings()) {
    if (!wanted(setting)) continue;
    std::string help = setting.help;
    const std::string preset = to_text(setting.get(defaults));
    if (!preset.empty() && !setting.placeholder.empty() && setting.name != "max-memory") {
      help += " [" + preset + "]";
    }
    flags.push_back({std::string(setting.name), std::string(setting.placeholder), help,
                     std::string(setting.group)});
  }
  return flags;
}

void warn_of_ignored_flags(const Arguments& arguments, const SchemeOptions& scheme) {
  for (const Setting& setting : all_settings()) {
    if (arguments.has(setting.name) && ignores(scheme.scheme, setting.name)) {
      warn(fmt::format("{} takes no notice of --{}", scheme.scheme, setting.name));
    }
  }
}

void check_distinct_files(const Arguments& arguments, const std::vector<std::string>& written,
                          std::vector<std::string> read) {
  const auto resolve = [&](const std::string& flag) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(
        std::filesystem::absolute(arguments.get(flag), ignored), ignored);
  };
  for (const std::string& flag : written) {
    if (!arguments.has(flag)) continue;
    for (const std::string& other : read) {
      require(!arguments.has(other) || resolve(flag).empty() || resolve(flag) != resolve(other),
              "--{} would overwrite the file of --{}, {}", flag, other, arguments.get(other));
    }
    read.push_back(flag);
  }
}

}  // namespace laggard::cli
