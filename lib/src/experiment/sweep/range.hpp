#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/setting.hpp"

namespace laggard {

/// Evenly spaced values of a setting, both ends included.
struct Range {
  /// Two numbers or two times.
  std::string from;
  std::string to;
  std::size_t steps = 0;
  bool logarithmic = false;
};

/// The range's values as text. Counts are rounded to integers and duplicates are dropped. Other
/// values with long decimals are rounded to a few digits. Throws InputError.
[[nodiscard]] std::vector<std::string> expand(const Range& range, const Setting& setting);

/// A value's position on a numeric axis: the number itself, or a time in milliseconds. Returns
/// nothing for any other text.
[[nodiscard]] std::optional<double> axis_number(const std::string& text);

}  // namespace laggard
