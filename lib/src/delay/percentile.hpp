#pragma once

#include <cstddef>
#include <string_view>

#include <laggard/delay/delay.hpp>

namespace laggard {

/// The time that this share of a model's replies stay within. It comes from 100,000 fixed draws,
/// so any model has one, and it is the same at every seed.
[[nodiscard]] Duration quantile(const DelayModel& model, std::size_t workers, double share);

/// Reads a duration, or a percentile of `model` as "p95" or "95%". Throws InputError.
[[nodiscard]] Duration parse_time_or_percentile(std::string_view text, const Delay& model,
                                                std::size_t workers);

}  // namespace laggard
