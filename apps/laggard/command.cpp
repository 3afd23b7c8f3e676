#include "command.hpp"

#include <filesystem>

#include "core/require.hpp"
#include "delay/trace.hpp"
#include "workloads/user_model.hpp"

namespace laggard::cli {

void Arguments::add_switch(const std::string& name, bool on) {
  add(name, on ? "true" : "false");
  if (!on) switched_off_.insert(name);
}

std::string Arguments::get(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second;
}

std::optional<std::size_t> Arguments::count(std::string_view name) const try {
  return has(name) ? std::optional(parse_count(get(name))) : std::nullopt;
} catch (const InputError& error) {
  refuse("{}: {}", name, error.what());
}

Flag setting_flag(const Setting& setting, const SettingValue& preset) {
  const std::string text = to_text(preset);
  const bool shown = !text.empty() && !setting.placeholder.empty() && !setting.has(Trait::limit);
  return {std::string(setting.name), std::string(setting.placeholder),
          shown ? setting.help + " [" + text + "]" : setting.help, std::string(setting.group)};
}

void check_distinct_files(const Arguments& arguments, const std::vector<std::string>& written,
                          std::vector<std::string> read) {
  const auto resolve = [&](const std::string& flag) {
    const std::string value = arguments.get(flag);
    std::error_code ignored;
    return std::filesystem::weakly_canonical(
        std::filesystem::absolute(trace_file(value).value_or(model_file(value).value_or(value)),
                                  ignored),
        ignored);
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
