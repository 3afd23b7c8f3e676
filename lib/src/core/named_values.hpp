// Enumerations to and from text. One takes part through a function `value_names(Enum)` in its
// namespace, which lists the names of its values in order.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <string_view>

#include "core/text.hpp"

namespace laggard {

/// It is a template so that no other type converts to its parameter.
constexpr auto value_names(std::same_as<bool> auto) { return std::array{"false", "true"}; }

template <class Enum>
concept HasNames = requires(Enum value) {
  value_names(value);
};

[[nodiscard]] std::string_view name_of(HasNames auto value) {
  return value_names(value).at(static_cast<std::size_t>(value));
}

/// Throws an InputError, which calls an unknown name a `kind`.
template <HasNames Enum>
[[nodiscard]] Enum value_named(std::string_view kind, std::string_view name) {
  constexpr auto names = value_names(Enum());
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse_name(kind, name, {names.begin(), names.end()});
  return static_cast<Enum>(found - names.begin());
}

}  // namespace laggard
