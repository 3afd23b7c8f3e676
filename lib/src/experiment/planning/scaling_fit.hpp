// The laws of speedup.hpp, fitted to measurements.
#pragma once

#include <optional>
#include <span>

namespace laggard {

struct Speedup {
  double count = 0;
  double speedup = 0;
};

/// Both coefficients are non-negative. Fitting `contention` needs a measurement at one count above
/// 1, and fitting `coherence` needs two such counts.
struct ContentionFit {
  std::optional<double> contention;
  std::optional<double> coherence;
};

/// Fits `contended_speedup` by least squares on the relative error of the time.
[[nodiscard]] ContentionFit fit_contention(std::span<const Speedup> measured);

/// Fits the serial share of Gustafson's law, which is 1 - `parallel`. Returns nothing unless a
/// count is above 1.
[[nodiscard]] std::optional<double> fit_serial_share(std::span<const Speedup> measured);

}  // namespace laggard
