// How a real workload scales on this machine.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/planning/scaling_fit.hpp"
#include "experiment/run/breakdown.hpp"
#include "experiment/run/settings.hpp"
#include "experiment/supervision.hpp"

namespace laggard {

/// The settings that `laggard scale` varies. An empty list means the default list.
struct ScaleSettings {
  enum class Search : std::uint8_t { grid, bisect };

  std::vector<std::size_t> threads;
  std::vector<std::size_t> workers;
  std::vector<std::size_t> grain;
  Search search = Search::grid;

  [[nodiscard]] static SettingTable<ScaleSettings> table();
  /// The run that is measured by default: no injected delay, on the wall clock.
  [[nodiscard]] static RunSettings default_run();
};

/// The rounds of one setting.
struct Measurement {
  RunSettings settings;
  /// The median latency of the rounds, and its lower and upper quartiles.
  double latency_ms = 0;
  double latency_low_ms = 0;
  double latency_high_ms = 0;
  /// The mean latency, which is the sum of the parts of `breakdown`.
  double latency_mean_ms = 0;
  Breakdown breakdown;
  /// The share of the threads' time that went on `f`. NaN on the virtual clock.
  double utilisation = 0;
};

/// Speed-up against threads or workers.
struct Scaling {
  struct Point {
    std::size_t count = 0;
    Measurement measurement;
    double speedup = 0;
    double efficiency = 0;
    /// The Karp-Flatt serial share for strong scaling, and Gustafson's for weak. NaN at a count of
    /// 1.
    double serial_share = NAN;
  };

  /// "threads" or "workers".
  std::string_view axis;
  /// Whether the inputs grow with the count.
  bool weak = false;
  /// The first has a count of 1.
  std::vector<Point> points;
  /// Counts above this are limited by the number of cores, and are left out of the fit.
  std::size_t fitted_up_to = 0;

  /// `fit` is set for strong scaling, and `serial_share` for weak scaling.
  ContentionFit fit;
  std::optional<double> serial_share;
};

struct ScaleResults {
  RunSettings base;
  ScaleSettings settings;
  std::string data;
  std::size_t cores = 0;

  /// In increasing order of grain.
  std::vector<Measurement> grains;
  Measurement adaptive;
  std::vector<Scaling> scalings;
  std::vector<std::string> warnings;

  [[nodiscard]] const Measurement& best_grain() const;
};

/// Whether the settings inject a non-zero delay, so that workers also wait for timers.
[[nodiscard]] bool has_delay(const RunSettings& settings);

/// Returns `settings` with defaults for its empty lists, and every list sorted. Throws InputError.
[[nodiscard]] ScaleSettings complete(ScaleSettings settings, const RunSettings& base,
                                     std::size_t cores);

/// Finds the best grain, and measures scaling at that grain. The supervision's threads are
/// those that can really run at once. Throws InputError and Stopped.
[[nodiscard]] ScaleResults measure_scale(const RunSettings& base, const ScaleSettings& completed,
                                         const Supervision& supervision);

}  // namespace laggard
