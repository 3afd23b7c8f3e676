#pragma once

#include <cstddef>

#include "experiment/settings.hpp"

namespace laggard {

/// A run's settings, and what they name, built and checked.
struct RunPlan {
  RunSettings settings;
  Workload workload;
  Delay delay;
  Scheme scheme;

  /// Throws InputError if anything is impossible or too large, before allocating for it. The plan's
  /// `settings.rounds` is always set.
  [[nodiscard]] static RunPlan make(const RunSettings& settings);
  /// The same, with a workload and a delay model that are already at hand.
  [[nodiscard]] static RunPlan make(RunSettings settings, Workload workload, Delay delay);

  [[nodiscard]] RoundOptions round_options() const;
  [[nodiscard]] std::size_t rounds() const { return *settings.rounds; }
  /// How many inputs the earlier rounds have between them.
  [[nodiscard]] std::size_t inputs_before(std::size_t round) const;
  /// An estimate of the most that the run holds at once.
  [[nodiscard]] double memory_bytes() const;
};

}  // namespace laggard
