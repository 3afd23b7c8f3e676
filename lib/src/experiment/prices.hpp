#pragma once

#include <cmath>
#include <optional>

namespace laggard {

/// The user's rates. What they give is a model of a bill, not a measurement.
struct Prices {
  /// The price of an hour of one busy worker, and of 10⁹ bytes, in the same currency.
  std::optional<double> price_hour;
  std::optional<double> price_gb;
  /// The power that one busy worker draws.
  std::optional<double> watts;

  [[nodiscard]] bool has_money() const { return price_hour || price_gb; }

  /// These return NaN if the rates that they need are not set.
  [[nodiscard]] double money(double worker_ms, double bytes) const {
    if (!has_money()) return NAN;
    return price_hour.value_or(0) * worker_ms / 3.6e6 + price_gb.value_or(0) * bytes / 1e9;
  }
  [[nodiscard]] double joules(double worker_ms) const {
    return watts.value_or(NAN) * worker_ms / 1e3;
  }
};

}  // namespace laggard
