// Cells for the CSV files that Laggard writes.
#pragma once

#include <string>
#include <string_view>

namespace laggard {

/// Text in quotes where it needs them, and after an apostrophe where a spreadsheet would take it
/// for a formula.
[[nodiscard]] std::string csv_text(std::string_view text);

/// The shortest text that reads back as the same number. NaN is an empty cell.
[[nodiscard]] std::string csv_number(double value);

}  // namespace laggard
