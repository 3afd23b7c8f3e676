#include "numerics/precision.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <vector>

namespace laggard {

double binary_rounding(std::span<const double> values) {
  std::uint64_t used_bits = std::uint64_t{1} << 52;  // the leading bit is implicit
  for (const double value : values) used_bits |= std::bit_cast<std::uint64_t>(value);
  return std::ldexp(double_rounding, std::countr_zero(used_bits));
}

double decimal_rounding(std::span<const double> values) {
  std::ptrdiff_t digits = 1;
  for (const double value : values) {
    std::array<char, 32> text{};
    char* end = std::to_chars(text.data(), text.data() + text.size(), std::abs(value),
                              std::chars_format::scientific)
                    .ptr;
    // The shortest text that reads back as the same number, in the form 1.25e+03.
    digits = std::max(digits, std::find(text.data(), end, 'e') - text.data() - 1);
    if (digits > 15) return double_rounding;
  }
  return 5 * std::pow(10, static_cast<double>(-digits));
}

std::vector<ColumnRange> column_ranges(const Rows& rows) {
  std::vector ranges(rows.width, ColumnRange{HUGE_VAL, -HUGE_VAL});
  for (const double* row : rows.starts) {
    for (std::size_t c = 0; c < rows.width; ++c) {
      ranges[c] = {std::min(ranges[c].low, row[c]), std::max(ranges[c].high, row[c])};
    }
  }
  return ranges;
}

double offset_ratio(MatrixView rows) {
  double ratio = 1;
  for (const auto [low, high] : column_ranges(rows)) {
    if (low < high) ratio = std::max(ratio, std::max(-low, high) / (high - low));
  }
  return ratio;
}

}  // namespace laggard
