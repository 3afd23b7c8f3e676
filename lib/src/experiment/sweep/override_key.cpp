// A flag changes a scenario by changing its text, so the text in a report is the scenario that ran.
#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "experiment/setting_files.hpp"
#include "experiment/sweep/scenario.hpp"
#include "experiment/sweep/toml_table.hpp"

namespace laggard {
namespace {

bool takes_images(const Case& one) {
  const auto key = std::ranges::find(one.keys, field_id<&RunSettings::workload>,
                                     [](const Key& k) { return k.setting->id; });
  if (key == one.keys.end()) return reads_images(WorkloadOptions().workload);
  return std::ranges::all_of(key->values, reads_images);
}

bool reaches(const Setting& flag, const Case& one, const Scenario& scenario) {
  const bool names_images =
      flag.has(Trait::file) && std::ranges::any_of(scenario.cases, takes_images);
  return !names_images || takes_images(one);
}

/// Whether a flag applies to each [[case]] table. A table is several Cases, all of its name, if
/// some scheme has keys of its own.
std::vector<bool> cases_reached(const Scenario& scenario, const Setting& flag) {
  const std::vector<Case>& cases = scenario.cases;
  std::vector<bool> reached;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (i == 0 || cases[i].name != cases[i - 1].name) {
      reached.push_back(reaches(flag, cases[i], scenario));
    }
  }
  return reached;
}

/// A flag's value as TOML. Its file is relative to the working directory, and a key's is not.
std::string flag_as_toml(const Scenario& scenario, const Setting& setting, std::string value) {
  constexpr std::size_t most_digits = 18;  // TOML's integers are signed
  const SettingValue read = setting.value_of(value);
  const bool is_bare = !std::holds_alternative<std::string>(read) && to_text(read) == value;
  if (is_bare && !value.empty() && value.size() <= most_digits) return value;

  const std::optional<std::string> file = named_file(setting, value);
  if (file && !file->empty() && std::filesystem::path(scenario.file).has_parent_path()) {
    value = with_file(setting, value, *file, std::filesystem::absolute(*file));
  }
  return inline_toml(toml::value(std::move(value)));
}

/// The lines of a table's keys, with `line` for the key of `setting`. If `line` is null, that key
/// is kept.
std::string key_lines(const toml::table& table, const Setting& setting, const char* line) {
  std::string text;
  for (const auto& [name, node] : in_file_order(table)) {
    if (name == "case" || name == "for") continue;
    text += line != nullptr && setting.is_called(name)
                ? std::exchange(line, nullptr)
                : fmt::format("{} = {}\n", name, inline_toml(*node));
  }
  return line != nullptr ? text + line : text;
}

std::string text_with_key(const Scenario& scenario, const Setting& setting,
                          const std::string& value) {
  const std::string line = setting.key() + " = " + flag_as_toml(scenario, setting, value) + '\n';
  const std::vector<bool> reached = cases_reached(scenario, setting);
  const bool is_shared = std::ranges::count(reached, false) == 0;
  const toml::table table = parse_toml(scenario.text, scenario.file);

  std::string text = key_lines(table, setting, is_shared ? line.c_str() : nullptr);
  if (const auto* cases = table["case"].as_array()) {
    for (std::size_t i = 0; i < cases->size(); ++i) {
      const char* own = is_shared ? "" : reached[i] ? line.c_str() : nullptr;
      text += "\n[[case]]\n" + key_lines(*cases->at(i).as_table(), setting, own);
    }
  }
  if (const auto* schemes = table["for"].as_table()) {
    for (const auto& [scheme, keys] : in_file_order(*schemes)) {
      text += fmt::format("\n[for.{}]\n{}", scheme, key_lines(*keys->as_table(), setting, ""));
    }
  }
  return text;
}

}  // namespace

void override_key(Scenario& scenario, const Setting& setting, const std::string& value) {
  Scenario next = parse_scenario(text_with_key(scenario, setting, value), scenario.file);
  scenario.text = std::move(next.text);
  scenario.cases = std::move(next.cases);

  // Results and checkpoints name a flag's file as it was typed.
  if (named_file(setting, value)) scenario.file_flags[&setting] = value;
  for (Case& one : scenario.cases) {
    for (Key& key : one.keys) {
      const auto typed = scenario.file_flags.find(key.setting);
      if (typed != scenario.file_flags.end() && reaches(*key.setting, one, scenario)) {
        key.values = {typed->second};
      }
    }
  }
}

}  // namespace laggard
