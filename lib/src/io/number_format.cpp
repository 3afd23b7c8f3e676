#include "io/number_format.hpp"

#include <cmath>

#include <fmt/format.h>

namespace laggard {

void NumberFormat::learn(std::string_view cell) {
  if (mark_ || cell.find_first_not_of("-0123456789") == std::string_view::npos) return;
  const bool point_fits = parse_cell(cell, DecimalMark::point).has_value();
  const bool comma_fits = parse_cell(cell, DecimalMark::comma).has_value();
  if (point_fits == comma_fits) return;
  mark_ = point_fits ? DecimalMark::point : DecimalMark::comma;
  deciding_cell_ = cell;
}

std::optional<double> NumberFormat::read(std::string_view cell) const {
  const auto value = parse_cell(cell, mark_.value_or(DecimalMark::point));
  if (!value || !std::isfinite(*value)) return std::nullopt;
  // The decimal mark defaults to a point. That is not safe to assume if the cell has a comma, or if
  // the separator is a semicolon, because such files usually have decimal commas.
  const bool in_doubt = !mark_ && (separator_ == ';' || cell.find(',') != std::string_view::npos);
  if (in_doubt && parse_cell(cell, DecimalMark::comma) != value) return std::nullopt;
  return value;
}

std::string NumberFormat::explain_rejection(std::string_view cell) const {
  if (is_error_value(cell)) {
    return fmt::format("{} is a spreadsheet's error; mend its formula", excerpt(cell));
  }
  const auto value = parse_cell(cell);
  if (!value) {
    return fmt::format("{} is not a number; write one like -12.5 or 1e-3", excerpt(cell));
  }
  if (!std::isfinite(*value)) {
    return fmt::format("{} is not finite; every value must be a finite number", excerpt(cell));
  }
  if (mark_) {
    return fmt::format("{} and {} have different decimal marks; use one throughout", excerpt(cell),
                       excerpt(deciding_cell_));
  }
  return fmt::format(
      "{} could be {} or {}; save the numbers without thousands separators, or with a fourth "
      "decimal",
      excerpt(cell), *value, parse_cell(cell, DecimalMark::comma).value_or(*value));
}

}  // namespace laggard
