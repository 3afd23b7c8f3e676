// How a table of settings is written.
#pragma once

#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include "core/named_values.hpp"
#include "core/setting.hpp"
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
    } else if constexpr (HasNames<T>) {
      return value_named<T>("value", text);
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
    } else if constexpr (std::same_as<T, double> || std::same_as<T, bool>) {
      return field;
    } else if constexpr (HasNames<T>) {
      return std::string(name_of(field));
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

/// A number of bytes, with or without a unit.
struct SizeSpelling : Spelling<std::uint64_t> {
  static std::uint64_t read(std::string_view text) { return parse_bytes(text); }
};

/// The value that some text stands for, as JSON has it.
template <class As>
SettingValue reread(std::string_view text) {
  return As::show(As::read(text));
}

template <class Type, class Owner>
std::pair<Type, Owner> parts_of_member(Type Owner::*);

/// The row for a field. It fits the table of any struct that has or inherits the field.
template <auto field, class As = Spelling<decltype(parts_of_member(field).first)>,
          class Owner = decltype(parts_of_member(field).second)>
SettingOf<Owner> row(std::string_view name, std::string_view placeholder, std::string help,
                     Traits traits = {}) {
  return {{field_id<field>, name, {}, placeholder, std::move(help), traits, reread<As>},
          [](Owner& owner, std::string_view text) { owner.*field = As::read(text); },
          [](const Owner& owner) { return As::show(owner.*field); }};
}

/// A table, listed as headings, rows and other tables. Help puts a row that has no heading yet
/// under the last one before it.
template <class Settings>
class SettingRows {
 public:
  explicit SettingRows(const auto&... parts) { (add(parts), ...); }

  operator SettingTable<Settings>() const { return rows_; }

 private:
  template <class Part>
  void add(const Part& part) {
    if constexpr (std::convertible_to<Part, std::string_view>) {
      heading_ = part;
    } else if constexpr (std::derived_from<Part, Setting>) {
      rows_.push_back({part, part.assign, part.get});
      if (part.group.empty()) rows_.back().group = heading_;
    } else {
      for (const auto& one : part) add(one);
    }
  }

  std::string_view heading_;
  std::vector<SettingOf<Settings>> rows_;
};

}  // namespace laggard
