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

/// The values as text. Counts are rounded to whole numbers, less any repeats, and endless decimals
/// to a few digits. Throws InputError.
[[nodiscard]] std::vector<std::string> expand(const Range& range, const Setting& setting);

/// A value as a place on a numeric axis: a number itself, a time in ms, or else nothing.
[[nodiscard]] std::optional<double> axis_number(const std::string& text);

}  // namespace laggard
