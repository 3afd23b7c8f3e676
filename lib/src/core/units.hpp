// Times and sizes, to and from text and plain numbers.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include <laggard/core/duration.hpp>

namespace laggard {

/// The length of ns, us, ms, s, min or h. Throws InputError.
[[nodiscard]] Duration time_unit(std::string_view name);

/// `duration` times a non-negative `factor`, capped at max_duration.
[[nodiscard]] Duration scaled(Duration duration, double factor);

[[nodiscard]] inline double to_ms(std::chrono::duration<double, std::milli> time) {
  return time.count();
}

/// Text that parse_duration reads back exactly, such as "1.5ms".
[[nodiscard]] std::string format_duration(Duration duration);

/// Reads "4096", "500MB" or "2GiB". Throws InputError.
[[nodiscard]] std::uint64_t parse_bytes(std::string_view text);

/// A size to three digits, such as "1.5 GB".
[[nodiscard]] std::string format_bytes(double bytes);

}  // namespace laggard
