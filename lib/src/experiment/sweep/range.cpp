#include "experiment/sweep/range.hpp"

#include <cctype>
#include <cmath>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace laggard {
namespace {

bool has_unit(const std::string& text) {
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text.back())) != 0;
}

double to_digits(double value, int digits) {
  return parse_number(fmt::format("{:.{}g}", value, digits));
}

/// Keeps a value that has at most six significant digits. Rounds any other value to the fewest
/// digits, at least three, that keep it within `slack`.
double tidied(double value, double slack) {
  if (to_digits(value, 6) == to_digits(value, 12)) return to_digits(value, 6);
  int digits = 3;
  while (digits < 12 && std::abs(to_digits(value, digits) - value) > slack) ++digits;
  return to_digits(value, digits);
}

}  // namespace

std::optional<double> axis_number(const std::string& text) {
  try {
    return has_unit(text) ? to_ms(parse_duration(text)) : parse_number(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<std::string> expand(const Range& range, const Setting& setting) {
  constexpr std::size_t max_steps = 1000;
  const bool counts = std::holds_alternative<std::uint64_t>(setting.value_of(range.from));
  static_cast<void>(setting.value_of(range.to));
  const auto from = axis_number(range.from);
  const auto to = axis_number(range.to);
  require(from && to, "a range runs between two numbers or two times");
  require(range.steps >= 2 && range.steps <= max_steps, "a range has from 2 to {} steps",
          max_steps);
  require(!range.logarithmic || (*from > 0 && *to > 0), "a logarithmic range must stay above 0");

  const auto at = [&](std::size_t step) {
    const double share = static_cast<double>(step) / static_cast<double>(range.steps - 1);
    return range.logarithmic ? *from * std::pow(*to / *from, share) : std::lerp(*from, *to, share);
  };
  std::vector<std::string> values;
  for (std::size_t step = 0; step < range.steps; ++step) {
    const bool inner = step > 0 && step + 1 < range.steps;
    const double slack = inner ? std::abs(at(step) - at(step - 1)) / 20 : 0;
    const double value = counts ? std::round(at(step)) : tidied(at(step), slack);
    std::string text = has_unit(range.from) || has_unit(range.to)
                           ? format_duration(scaled(std::chrono::milliseconds(1), value))
                           : fmt::format("{}", value);
    if (values.empty() || values.back() != text) values.push_back(std::move(text));
  }
  return values;
}

}  // namespace laggard
