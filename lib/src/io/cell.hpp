// What the text of one cell of a table says.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace laggard {

enum class DecimalMark : char { point = '.', comma = ',' };

/// A number as a program or a spreadsheet spells it: 1.5e3, −2, (2.25), 1,234.5 or 1 234,5.
[[nodiscard]] std::optional<double> parse_cell(std::string_view cell, DecimalMark mark);

/// The same with whichever mark fits, for telling what a cell is before its value matters.
[[nodiscard]] std::optional<double> parse_cell(std::string_view cell);

/// 1 for true and 0 for false, in any case.
[[nodiscard]] std::optional<double> parse_boolean(std::string_view cell);

/// Whether the cell is empty, or NaN, NA or the like.
[[nodiscard]] bool is_missing(std::string_view cell);

/// Whether the cell is a spreadsheet's error, such as #DIV/0!.
[[nodiscard]] bool is_error_value(std::string_view cell);

/// Whether the cell was meant as a value, readable or not: 12, $12, 12 kg, 2024-01-02, #DIV/0!.
[[nodiscard]] bool looks_like_value(std::string_view cell);

struct Quantity {
  std::string_view number;
  std::string_view unit;
};

/// Cuts "12.5 ms" after its last digit. The unit is empty unless only letters follow.
[[nodiscard]] Quantity split_unit(std::string_view cell);

/// The cell in quotes, made short and safe enough for a message on a terminal.
[[nodiscard]] std::string excerpt(std::string_view cell);

}  // namespace laggard
