#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "delay/trace.hpp"
#include "experiment/fields.hpp"
#include "experiment/run/settings.hpp"

namespace laggard {

/// How `auto` chose.
struct Pick {
  struct Entry {
    /// A scheme and its options, as they would be written after --scheme.
    std::string flags;
    double mse = 0;
    double answered = 0;
    double tasks = 0;
  };

  RunSettings asked;
  std::size_t rounds = 0;
  std::string data;
  std::vector<Entry> entries;
  std::size_t best = 0;
  double seconds = 0;

  [[nodiscard]] const std::string& picked() const { return entries[best].flags; }
  [[nodiscard]] double tasks() const { return total(entries, &Entry::tasks); }
};

/// A run's settings, with the workload, delay model and scheme that they name, all built and
/// checked. A PlanMaker makes one from settings.
struct RunPlan {
  /// Its `rounds` is always set.
  RunSettings settings;
  Workload workload;
  /// The function that the workers compute. Answers are scored against the workload's own `f`.
  Model f;
  Delay delay;
  /// What the delay replays, if anything.
  std::shared_ptr<const Trace> trace;
  /// For `auto`, this is a placeholder until settle_scheme has run.
  Scheme scheme;
  /// The scheme's second model, if it has one.
  std::optional<Model> helper;
  std::optional<Pick> pick;

  /// The settings as the user gave them, which is how results are labelled.
  [[nodiscard]] const RunSettings& asked() const { return pick ? pick->asked : settings; }
  [[nodiscard]] ClusterOptions cluster_options(bool single_threaded) const;
  [[nodiscard]] RoundOptions round_options() const;
  /// Those that are scored, and those together with the warm-up.
  [[nodiscard]] std::size_t rounds() const { return *settings.rounds; }
  [[nodiscard]] std::size_t all_rounds() const { return settings.warmup + rounds(); }
  /// The total number of inputs in the rounds before `round`.
  [[nodiscard]] std::size_t inputs_before(std::size_t round) const;

  /// Estimates of the memory of the idle cluster, of the rounds that are on it at once with what
  /// they remember, of the inputs, and of the whole run at its peak.
  [[nodiscard]] double cluster_bytes() const;
  [[nodiscard]] double round_bytes() const;
  [[nodiscard]] double input_bytes() const;
  [[nodiscard]] double memory_bytes() const;
};

/// Throws InputError for settings that are invalid regardless of the files' contents.
void check(const RunSettings& settings);

/// Sets the cost of each second model that the settings name without one. Throws InputError.
void measure_helpers(RunSettings& settings, const Workload& workload);

/// Throws InputError if anything is impossible or too large, before allocating for it.
[[nodiscard]] RunPlan make_plan(RunSettings settings, Workload workload, Delay delay,
                                std::shared_ptr<const Trace> trace);

}  // namespace laggard
