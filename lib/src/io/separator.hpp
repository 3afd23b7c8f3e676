// Detects the character that separates the cells of a text file.
#pragma once

#include <optional>
#include <string_view>

namespace laggard {

/// Stands for any run of spaces and tabs, as numpy.savetxt writes.
inline constexpr char blank_separator = ' ';
/// The separator of a file with one column.
inline constexpr char no_separator = '\n';

/// The separator that a first line such as "sep=;" announces to Excel.
[[nodiscard]] std::optional<char> declared_separator(std::string_view text);

/// The declared separator, or else the one that best fits the first lines. Throws InputError if it
/// is unclear whether a comma is a separator or a decimal mark.
[[nodiscard]] char find_separator(std::string_view text, std::string_view name);

}  // namespace laggard
