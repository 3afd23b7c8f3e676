#pragma once

#include <chrono>
#include <string_view>

namespace laggard {

/// A span of time, on the wall clock or the virtual clock.
using Duration = std::chrono::nanoseconds;

/// The longest deadline or delay. Random delays are capped at this value, so that sums of durations
/// cannot overflow.
inline constexpr Duration max_duration = std::chrono::days(365);

/// Reads a number and a unit, such as "20ms" or "1.5 s". The units are ns, us, ms, s, min and h;
/// only zero may go without one. Throws InputError.
[[nodiscard]] Duration parse_duration(std::string_view text);

}  // namespace laggard
