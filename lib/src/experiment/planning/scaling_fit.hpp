// The laws of speedup.hpp, fitted to measurements.
#pragma once

#include <optional>
#include <span>

namespace laggard {

struct Speedup {
  double count = 0;
  double speedup = 0;
};

/// Neither is negative. The first takes one count above 1 to fit, and the second takes two.
struct ContentionFit {
  std::optional<double> contention;
  std::optional<double> coherence;
};

/// `contended_speedup`, by least squares on the relative error of the time.
[[nodiscard]] ContentionFit fit_contention(std::span<const Speedup> measured);

/// One less the `parallel` of Gustafson's law. Nothing without a count above 1.
[[nodiscard]] std::optional<double> fit_serial_share(std::span<const Speedup> measured);

}  // namespace laggard
