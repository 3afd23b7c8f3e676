#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "delay/trace.hpp"
#include "experiment/settings.hpp"

namespace laggard {

/// A run's settings, and what they name, built and checked. A PlanMaker makes one from settings.
struct RunPlan {
  /// Its `rounds` is always set.
  RunSettings settings;
  Workload workload;
  /// What the workers compute; the workload's own `f` is the truth that they are judged by.
  Function f;
  Delay delay;
  /// What the delay replays, if anything.
  std::shared_ptr<const Trace> trace;
  Scheme scheme;

  [[nodiscard]] RoundOptions round_options() const;
  [[nodiscard]] std::size_t rounds() const { return *settings.rounds; }
  /// How many inputs the earlier rounds have between them.
  [[nodiscard]] std::size_t inputs_before(std::size_t round) const;

  /// Estimates of what the idle cluster holds, and of the most that the whole run does.
  [[nodiscard]] double cluster_bytes() const;
  [[nodiscard]] double memory_bytes() const;
};

/// Throws InputError for what is impossible whatever the files hold.
void check(const RunSettings& settings);

/// Throws InputError if anything is impossible or too large, before allocating for it.
[[nodiscard]] RunPlan make_plan(RunSettings settings, Workload workload, Delay delay,
                                std::shared_ptr<const Trace> trace);

/// A seed for trying things out, whose draws are none of those that `seed` gives.
[[nodiscard]] inline std::uint64_t pilot_seed(std::uint64_t seed) {
  return RandomStream(seed, Purpose::pilot).bits();
}

}  // namespace laggard
