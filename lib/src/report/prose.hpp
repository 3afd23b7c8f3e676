// Numbers as people read them.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>

namespace laggard {

/// The unit in which a time of some milliseconds reads best.
struct TimeUnit {
  explicit TimeUnit(double typical_ms)
      : name(typical_ms < 1000 ? "ms" : "s"), ms(typical_ms < 1000 ? 1 : 1000) {}

  const char* name;
  double ms;
};

/// To about three digits, with its unit.
[[nodiscard]] inline std::string time_text(double ms) {
  const TimeUnit unit(ms);
  const double value = ms / unit.ms;
  return value < 100 ? fmt::format("{:.3g} {}", value, unit.name)
                     : fmt::format("{:.0f} {}", value, unit.name);
}

/// "21.7 ± 0.56 s", or the time alone if the margin is NaN.
[[nodiscard]] inline std::string time_text(double ms, double margin_ms) {
  std::string text = time_text(ms);
  if (std::isnan(margin_ms)) return text;
  return text.insert(text.find(' '), fmt::format(" ± {:.2f}", margin_ms / TimeUnit(ms).ms));
}

/// "41% less time than", "as much time as" or "3% more time than".
[[nodiscard]] inline std::string time_against(double time, double baseline) {
  const double percent =
      baseline > 0 ? std::max(std::round(100 * (time / baseline - 1)), -99.0) : 0;
  if (percent == 0) return "as much time as";
  return fmt::format("{:.0f}% {} time than", std::abs(percent), percent < 0 ? "less" : "more");
}

/// A percentage with one decimal place, or a dash for NaN.
[[nodiscard]] inline std::string percent_text(double share) {
  return std::isnan(share) ? "-" : fmt::format("{:.1f}%", 100 * share);
}

/// To four digits, or a dash for NaN.
[[nodiscard]] inline std::string score_text(double value) {
  return std::isnan(value) ? "-" : fmt::format("{:#.4g}", value);
}

}  // namespace laggard
