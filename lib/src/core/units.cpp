#include "core/units.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard {
namespace {

using namespace std::chrono_literals;

struct TimeUnit {
  std::string_view name;
  Duration length;
};
constexpr std::array<TimeUnit, 6> time_units{
    {{"ns", 1ns}, {"us", 1us}, {"ms", 1ms}, {"s", 1s}, {"min", 1min}, {"h", 1h}}};

struct SizeUnit {
  std::string_view name;
  double bytes;
};
constexpr std::array<SizeUnit, 5> decimal_sizes{
    {{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"TB", 1e12}}};
constexpr std::array<SizeUnit, 4> binary_sizes{
    {{"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}}};

/// Cuts "1.5 ms" into its number, which is never negative, and its unit.
std::pair<double, std::string_view> split_quantity(std::string_view text,
                                                   std::string_view example) {
  const std::size_t last_digit = text.find_last_of("0123456789.");
  require(last_digit != std::string_view::npos, "'{}' has no number; write it like {}", text,
          example);
  const double number = parse_number(text.substr(0, last_digit + 1));
  require(number >= 0, "'{}' is negative", text);
  return {number, trim(text.substr(last_digit + 1))};
}

double size_unit(std::string_view name) {
  const std::string lower = lower_case(name);
  if (lower.empty()) return 1;
  for (const SizeUnit& unit : decimal_sizes) {
    if (lower_case(unit.name) == lower || lower_case(unit.name) == lower + "b") return unit.bytes;
  }
  for (const SizeUnit& unit : binary_sizes) {
    if (lower_case(unit.name) == lower) return unit.bytes;
  }
  refuse_name("unit of size", name, names_of(decimal_sizes));
}

}  // namespace

Duration time_unit(std::string_view name) {
  if (name == "µs" || name == "μs") return 1us;  // the micro sign, and Greek mu
  return find_named(time_units, "unit of time", name).length;
}

Duration scaled(Duration duration, double factor) {
  if (duration == Duration::zero()) return duration;
  const double count = static_cast<double>(duration.count()) * factor;
  return count < static_cast<double>(max_duration.count()) ? Duration(std::llround(count))
                                                           : max_duration;
}

Duration parse_duration(std::string_view text) {
  const auto [number, unit_name] = split_quantity(text, "20ms");
  if (number == 0 && unit_name.empty()) return Duration::zero();
  require(!unit_name.empty(), "'{0}' has no unit; write {0}ms or {0}s", trim(text));
  const Duration unit = time_unit(unit_name);
  require(number * unit <= max_duration, "'{}' is longer than the limit of a year", text);
  return scaled(unit, number);
}

std::string format_duration(Duration duration) {
  TimeUnit unit = time_units.front();
  for (const TimeUnit& larger : time_units) {
    if (larger.length <= std::min<Duration>(duration, 1s)) unit = larger;
  }
  const double number =
      static_cast<double>(duration.count()) / static_cast<double>(unit.length.count());
  return fmt::format("{}{}", number, duration == Duration::zero() ? "s" : unit.name);
}

std::uint64_t parse_bytes(std::string_view text) {
  const auto [number, unit] = split_quantity(text, "2GB");
  const double bytes = number * size_unit(unit);
  require(bytes < 0x1p63, "'{}' is too large", text);
  return static_cast<std::uint64_t>(bytes);
}

std::string format_bytes(double bytes) {
  SizeUnit unit = decimal_sizes.front();
  for (const SizeUnit& larger : decimal_sizes) {
    if (bytes >= 0.9995 * larger.bytes) unit = larger;
  }
  return fmt::format("{:.3g} {}", bytes / unit.bytes, unit.name);
}

}  // namespace laggard
