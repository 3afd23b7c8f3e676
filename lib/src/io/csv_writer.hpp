// Cells for the CSV files that Laggard writes.
#pragma once

#include <string>
#include <string_view>

namespace laggard {

/// Escapes text for a CSV cell. Adds quotes where they are needed, and a leading apostrophe if a
/// spreadsheet would otherwise treat the text as a formula.
[[nodiscard]] std::string csv_text(std::string_view text);

/// The shortest text that reads back as the same number. NaN is an empty cell.
[[nodiscard]] std::string csv_number(double value);

}  // namespace laggard
