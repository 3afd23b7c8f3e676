// Settings: the fields of a struct, as flags, scenario keys, keys of the JSON and Python keywords.
// Each such struct has a table with a row for each field.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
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

/// What a setting is about. Code that treats some settings differently goes by these, or by the
/// field itself, and never by a name or a heading.
enum class Trait : std::uint8_t {
  scheme,         ///< It names the scheme.
  scheme_option,  ///< Only some schemes take it.
  code,           ///< It defines the code, so encoding and decoding alone need it.
  data,           ///< It says which function or which data.
  stragglers,     ///< It makes replies late, lost or noisy.
  named_workers,  ///< It singles workers out, so it holds only for one size of cluster.
  lies,           ///< It makes replies false.
  link,           ///< It describes the network.
  stop_rule,      ///< It says when a round stops, and what happens then.
  overlap,        ///< It lets one round meet another's work.
  price,          ///< It turns work into money or energy.
  method,         ///< It changes how training goes, but not the problem that it faces.
  limit,          ///< It can refuse a run, but never changes the results.
  file,           ///< Its value is a path.
  delay,          ///< Its value is a delay model, which may name a trace.
  workload,       ///< Its value names a function, which may be in a file.
  helper,         ///< It describes a second model, which a search needs to be told of.
  reads_input,    ///< It makes a task's time depend on the size or the values of its input.
  reads_reply,    ///< It changes or checks the values of replies, so they must be numbers.
  of_cluster,     ///< It is fixed when a cluster is made.
  of_round,       ///< It can differ between the rounds of one cluster.
};

struct Traits {
  constexpr Traits() = default;
  constexpr Traits(Trait trait) : bits(1U << static_cast<unsigned>(trait)) {}
  std::uint32_t bits = 0;
};

[[nodiscard]] constexpr Traits operator|(Traits a, Traits b) { return a.bits |= b.bits, a; }
[[nodiscard]] constexpr Traits operator|(Trait a, Trait b) { return Traits(a) | Traits(b); }

/// Identifies the field behind a setting. It is the same in the table of every struct that
/// inherits the field.
using FieldId = const void*;

template <auto field>
inline char field_tag;
template <auto field>
inline constexpr FieldId field_id = &field_tag<field>;

template <auto... fields>
[[nodiscard]] std::vector<FieldId> field_ids() {
  return {field_id<fields>...};
}

struct Setting {
  FieldId id;
  /// As a flag spells it, with hyphens.
  std::string_view name;
  /// The heading under which help lists it.
  std::string_view group;
  /// What help calls the value. A switch has none.
  std::string_view placeholder;
  std::string help;
  Traits traits;
  SettingValue (*parse)(std::string_view);

  /// Empty text unsets what can be unset. Throws InputError, naming the setting.
  [[nodiscard]] SettingValue value_of(std::string_view text) const;
  /// The name as JSON and TOML spell it, with underscores.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] bool is_called(std::string_view text) const {
    return name == text || key() == text;
  }
  /// Whether it has any of these traits, and whether it is any of these fields.
  [[nodiscard]] bool has(Traits any) const { return (traits.bits & any.bits) != 0; }
  template <auto... fields>
  [[nodiscard]] bool is() const {
    return ((id == field_id<fields>) || ...);
  }
};

/// Picks some of a table's settings.
using SettingFilter = std::function<bool(const Setting&)>;
inline bool any_setting(const Setting& /*setting*/) { return true; }
[[nodiscard]] inline SettingFilter having(Traits any) {
  return [=](const Setting& setting) { return setting.has(any); };
}

template <class Settings>
struct SettingOf : Setting {
  std::function<void(Settings&, std::string_view)> assign;
  std::function<SettingValue(const Settings&)> get;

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

/// The `wanted` settings that affect the results and are not at their defaults.
template <class Settings>
[[nodiscard]] auto changed(const Settings& settings, const SettingFilter& wanted) {
  static const Settings defaults;
  std::vector<const SettingOf<Settings>*> found;
  for (const auto& setting : Settings::table()) {
    if (!setting.has(Trait::limit) && wanted(setting) &&
        setting.get(settings) != setting.get(defaults)) {
      found.push_back(&setting);
    }
  }
  return found;
}

/// The same as "name=value name=value ". Defaults are left out, so the text stays the same when a
/// later release adds a setting.
template <class Settings>
[[nodiscard]] std::string changed_settings(const Settings& settings,
                                           const SettingFilter& wanted = any_setting) {
  std::string text;
  for (const auto* setting : changed(settings, wanted)) {
    text.append(setting->name).append("=").append(to_text(setting->get(settings))).append(" ");
  }
  return text;
}

/// The flags that give the `always` fields, and then those `wanted` settings that are not at their
/// defaults. It leaves out what the scheme ignores.
template <auto... always, class Settings>
[[nodiscard]] std::vector<std::string> changed_flags(const Settings& settings,
                                                     const SettingFilter& wanted = any_setting) {
  std::vector<std::string> words;
  const auto add = [&](const SettingOf<Settings>& setting) {
    if (ignores(settings, setting)) return;
    words.push_back("--" + std::string(setting.name));
    if (!setting.placeholder.empty()) words.push_back(to_text(setting.get(settings)));
  };
  (add(*std::ranges::find(Settings::table(), field_id<always>, &Setting::id)), ...);
  for (const auto* setting : changed(settings, wanted)) {
    if (!setting->template is<always...>()) add(*setting);
  }
  return words;
}

}  // namespace laggard
