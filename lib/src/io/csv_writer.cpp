#include "io/csv_writer.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"

namespace laggard {

std::string csv_text(std::string_view text) {
  const bool is_formula = trim(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
  // Semicolons and tabs are the separators of spreadsheets in other locales.
  const bool needs_quotes = text.find_first_of(",;\t\"\r\n") != std::string_view::npos ||
                            trim(text) != text || text.starts_with('#');
  std::string cell = is_formula ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return needs_quotes ? '"' + cell + '"' : cell;
}

std::string csv_number(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

}  // namespace laggard
