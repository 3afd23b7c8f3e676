// Shifted exponential delays, whose order statistics can be computed without simulation.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <laggard/core/duration.hpp>

namespace laggard {

struct ShiftedExponential {
  Duration shift{};
  Duration mean{};
};

/// The parameters of a valid `const`, `exp` or `shifted-exp` spec; nothing for any other.
[[nodiscard]] std::optional<ShiftedExponential> as_shifted_exponential(std::string_view spec);

/// The expected value of the `rank`-th smallest of `count` independent times, with `rank` counting
/// from 1. Each time is the sum of two exponentials with means `a` and `b`. Either mean may be 0.
[[nodiscard]] double expected_order_statistic(double a, double b, std::size_t rank,
                                              std::size_t count);

}  // namespace laggard
