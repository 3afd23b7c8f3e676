// A struct of settings as flags, scenario keys and JSON. Each such struct has a table of its
// fields.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace laggard {

/// A setting's value, typed as JSON has it. Unset is the first alternative.
using SettingValue = std::variant<std::monostate, bool, std::uint64_t, double, std::string>;

/// The text that sets this value again.
[[nodiscard]] std::string to_text(const SettingValue& value);

/// A field by name: a flag, a scenario's key and a key of the JSON `config`.
struct Setting {
  /// As a flag spells it, with hyphens.
  std::string_view name;
  std::string_view group;
  /// What help calls the value. A switch has none.
  std::string_view placeholder;
  std::string help;
  SettingValue (*parse)(std::string_view);

  /// Empty text unsets what can be unset. Throws InputError, naming the setting.
  [[nodiscard]] SettingValue value_of(std::string_view text) const;
  /// The name as JSON and TOML spell it, with underscores.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] bool is_called(std::string_view text) const {
    return name == text || key() == text;
  }
  [[nodiscard]] bool bears_on_figures() const { return name != "max-memory"; }
};

template <class Settings>
struct SettingOf : Setting {
  void (*assign)(Settings&, std::string_view);
  SettingValue (*get)(const Settings&);

  /// Throws as `value_of` does.
  void set(Settings& settings, std::string_view text) const {
    static_cast<void>(value_of(text));
    assign(settings, text);
  }
};

template <class Settings>
using SettingTable = std::span<const SettingOf<Settings>>;

/// By either spelling. Null if there is none.
template <class Settings>
[[nodiscard]] const SettingOf<Settings>* find_setting(std::string_view name) {
  for (const auto& setting : Settings::table()) {
    if (setting.is_called(name)) return &setting;
  }
  return nullptr;
}

/// The `wanted` settings that bear on the figures and are not at their defaults.
template <class Settings, class Wanted>
[[nodiscard]] std::vector<const SettingOf<Settings>*> changed(const Settings& settings,
                                                              const Wanted& wanted) {
  static const Settings defaults;
  std::vector<const SettingOf<Settings>*> found;
  for (const auto& setting : Settings::table()) {
    if (setting.bears_on_figures() && wanted(setting) &&
        setting.get(settings) != setting.get(defaults)) {
      found.push_back(&setting);
    }
  }
  return found;
}

/// The same as "name=value name=value ", which a setting of a later release leaves as it was.
template <class Settings, class Wanted>
[[nodiscard]] std::string changed_settings(const Settings& settings, const Wanted& wanted) {
  std::string text;
  for (const auto* setting : changed(settings, wanted)) {
    text.append(setting->name).append("=").append(to_text(setting->get(settings))).append(" ");
  }
  return text;
}

template <class Settings>
[[nodiscard]] std::string changed_settings(const Settings& settings) {
  return changed_settings(settings, [](const Setting&) { return true; });
}

/// The flags that give those `wanted` settings that are not at their defaults.
template <class Settings, class Wanted>
[[nodiscard]] std::vector<std::string> changed_flags(const Settings& settings,
                                                     const Wanted& wanted) {
  std::vector<std::string> words;
  for (const auto* setting : changed(settings, wanted)) {
    words.push_back("--" + std::string(setting->name));
    if (!setting->placeholder.empty()) words.push_back(to_text(setting->get(settings)));
  }
  return words;
}

}  // namespace laggard
