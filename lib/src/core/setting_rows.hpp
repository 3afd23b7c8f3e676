// How a table of settings is written.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/setting.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace laggard {

/// A field's type to and from text. A type of another kind specialises it.
template <class T>
struct Spelling {
  static T read(std::string_view text) {
    if constexpr (std::same_as<T, std::string>) {
      return std::string(text);
    } else if constexpr (std::same_as<T, Duration>) {
      return parse_duration(text);
    } else if constexpr (std::same_as<T, double>) {
      return parse_number(text);
    } else {
      static_assert(std::unsigned_integral<T>);
      return parse_count(text);
    }
  }

  static SettingValue show(const T& field) {
    if constexpr (std::same_as<T, std::string>) {
      return field.empty() ? SettingValue() : field;
    } else if constexpr (std::same_as<T, Duration>) {
      return format_duration(field);
    } else if constexpr (std::same_as<T, double>) {
      return field;
    } else {
      return std::uint64_t{field};
    }
  }
};

template <class T>
struct Spelling<std::optional<T>> {
  static std::optional<T> read(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(Spelling<T>::read(text));
  }
  static SettingValue show(const std::optional<T>& field) {
    return field ? Spelling<T>::show(*field) : SettingValue();
  }
};

/// For an enumeration: `Spelling<T>::names` lists its values in order.
template <class T>
struct Choices {
  static T read(std::string_view text) {
    const auto& names = Spelling<T>::names;
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) refuse_name("value", text, {names.begin(), names.end()});
    return static_cast<T>(found - names.begin());
  }
  static SettingValue show(T field) {
    return std::string(Spelling<T>::names.at(static_cast<std::size_t>(field)));
  }
};

template <>
struct Spelling<bool> : Choices<bool> {
  static constexpr std::array names{"false", "true"};
  static SettingValue show(bool field) { return field; }
};

/// A number of bytes, with or without a unit.
struct SizeSpelling : Spelling<std::uint64_t> {
  static std::uint64_t read(std::string_view text) { return parse_bytes(text); }
};

/// The value that some text stands for, as JSON has it.
template <class As>
SettingValue reread(std::string_view text) {
  return As::show(As::read(text));
}

template <class Settings>
class SettingRows {
 public:
  /// The heading that help gives the rows from here on.
  void group(std::string_view name) { group_ = name; }

  template <auto field,
            class As = Spelling<std::remove_cvref_t<decltype(std::declval<Settings>().*field)>>>
  void add(std::string_view name, std::string_view placeholder, std::string help,
           Traits traits = {}) {
    rows_.push_back(
        {{field_id<field>, name, group_, placeholder, std::move(help), traits, reread<As>},
         [](Settings& settings, std::string_view text) { settings.*field = As::read(text); },
         [](const Settings& settings) { return As::show(settings.*field); }});
  }

  /// Adds rows that were written for `Settings` or for one of its bases.
  template <class Base>
  void add(SettingTable<Base> rows) {
    for (const SettingOf<Base>& row : rows) {
      rows_.push_back({row, row.assign, row.get});
      rows_.back().group = group_;
    }
  }

  operator SettingTable<Settings>() const { return rows_; }

 private:
  std::string_view group_;
  std::vector<SettingOf<Settings>> rows_;
};

}  // namespace laggard
