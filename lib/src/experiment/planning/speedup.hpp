// Closed-form models of the speed-up from more workers.
#pragma once

#include <cstddef>
#include <optional>

#include <laggard/core/duration.hpp>

#include "core/setting.hpp"

namespace laggard {

[[nodiscard]] constexpr double amdahl(double parallel, double workers) {
  return 1 / (1 - parallel + parallel / workers);
}

[[nodiscard]] constexpr double gustafson(double parallel, double workers) {
  return 1 - parallel + parallel * workers;
}

/// The serial share that would explain a speed-up by Amdahl's law.
[[nodiscard]] constexpr double karp_flatt(double speedup, double workers) {
  return (1 / speedup - 1 / workers) / (1 - 1 / workers);
}

/// Gunther's universal scalability law.
[[nodiscard]] constexpr double contended_speedup(double contention, double coherence,
                                                 double workers) {
  return workers / (1 + contention * (workers - 1) + coherence * workers * (workers - 1));
}

/// A job that takes `time` on one worker with no overhead, and on N of them
///
///     time × (1 - parallel + parallel / contended_speedup(N)) + overhead + N × worker_overhead
struct SpeedupModel {
  double parallel = 0.95;
  std::size_t workers = 16;
  Duration time = std::chrono::seconds(1);
  Duration overhead{};
  Duration worker_overhead{};
  double contention = 0;
  double coherence = 0;
  std::optional<Duration> target_time;

  [[nodiscard]] static SettingTable<SpeedupModel> table();
  /// Throws InputError.
  void check() const;

  [[nodiscard]] double time_ms(std::size_t count) const;
  [[nodiscard]] double speedup(std::size_t count) const;

  /// The N past which more workers are no faster. Nothing if each one helps.
  [[nodiscard]] std::optional<std::size_t> fastest() const;
  /// The speed-up at fastest(), or else its limit as N grows. It may be infinite.
  [[nodiscard]] double limit() const;
  /// The N that meets `target_time` in the least worker time, if any does.
  [[nodiscard]] std::optional<std::size_t> cheapest() const;
};

}  // namespace laggard
