// Numbers and names as people type them on a command line or in a scenario.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace laggard {

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);

/// The trimmed pieces between separators. Empty text has none.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// Splits "name:rest" at its first colon. Without a colon, the rest is empty.
[[nodiscard]] std::pair<std::string_view, std::string_view> split_spec(std::string_view spec);

/// A finite number. Throws InputError.
[[nodiscard]] double parse_number(std::string_view text);
/// Parses a non-negative integer, which may be written like 1e6. Throws InputError.
[[nodiscard]] std::uint64_t parse_count(std::string_view text);

/// "a, b or c".
[[nodiscard]] std::string list_choices(const std::vector<std::string_view>& choices,
                                       std::string_view conjunction = "or");

/// "a, b and c", or the first few and how many more there are.
[[nodiscard]] std::string list_some(const std::vector<std::string>& items);

/// "1 worker", "2 workers", "2 replies".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
[[nodiscard]] constexpr std::string_view is_or_are(std::size_t count) {
  return count == 1 ? "is" : "are";
}

/// The choice that `name` is probably a misspelling or a substring of, if there is one.
[[nodiscard]] std::optional<std::string_view> likely_meant(
    std::string_view name, const std::vector<std::string_view>& choices);

/// Throws an InputError which says that `name` is an unknown `kind`, and lists the choices.
[[noreturn]] void refuse_name(std::string_view kind, std::string_view name,
                              const std::vector<std::string_view>& choices);

/// The `name` of each entry of a table.
template <class Table>
[[nodiscard]] std::vector<std::string_view> names_of(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(std::size(table));
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// The entry of a table that has this `name`. Throws InputError.
template <class Table>
[[nodiscard]] auto find_named(const Table& table, std::string_view kind, std::string_view name) {
  for (const auto& entry : table) {
    if (entry.name == name) return entry;
  }
  refuse_name(kind, name, names_of(table));
}

}  // namespace laggard
