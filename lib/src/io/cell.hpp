// Parses and classifies the text of a single table cell.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace laggard {

enum class DecimalMark : char { point = '.', comma = ',' };

/// Parses a number as programs and spreadsheets write it: 1.5e3, −2, (2.25), 1,234.5 or 1 234,5.
[[nodiscard]] std::optional<double> parse_cell(std::string_view cell, DecimalMark mark);

/// Tries a decimal point, and then a decimal comma. Use this to test whether a cell is a number
/// before the file's decimal mark is known.
[[nodiscard]] std::optional<double> parse_cell(std::string_view cell);

/// Returns 1 for "true" and 0 for "false", ignoring case.
[[nodiscard]] std::optional<double> parse_boolean(std::string_view cell);

/// Whether the cell is empty, or NaN, NA, ? or the like.
[[nodiscard]] bool is_missing(std::string_view cell);

/// Whether the cell is a spreadsheet's error, such as #DIV/0!.
[[nodiscard]] bool is_error_value(std::string_view cell);

/// Whether the cell looks like a value rather than a name, even if it cannot be parsed. Examples
/// are 12, $12, 12 kg, 2024-01-02 and #DIV/0!.
[[nodiscard]] bool looks_like_value(std::string_view cell);

/// Whether the cell may be a number with something unreadable around it, such as a damaged minus
/// sign or the name of a currency. Such a cell is never taken for a word.
[[nodiscard]] bool may_hide_number(std::string_view cell);

struct Quantity {
  std::string_view number;
  std::string_view unit;
};

/// Splits a cell such as "12.5 ms" after its last digit. If anything but letters follows that
/// digit, the whole cell is returned as the number, with an empty unit.
[[nodiscard]] Quantity split_unit(std::string_view cell);

/// The cell in quotes, for a message. Long text is truncated and control characters are replaced.
[[nodiscard]] std::string excerpt(std::string_view cell);

}  // namespace laggard
