#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/run/run_plan.hpp"
#include "experiment/sweep/sweep_runner.hpp"

namespace laggard {

/// One run among many.
struct Trial {
  RunPlan plan;
  /// Which resampling of the trace the plan has; 0 for the trace itself.
  std::size_t resample = 0;
  /// Where its outputs go, if anywhere.
  std::filesystem::path output;
};

/// Larger groups of resamplings would save little time, and an interruption would lose more work.
inline constexpr std::size_t resamples_together = 7;

/// Equal for trials that run together, and empty for a trial that runs alone.
[[nodiscard]] std::string group_key(const RunSettings& settings, std::size_t resample = 0);

/// The rounds of each trial, in their order; nothing if it was stopped.
///
/// Virtual trials that differ only in their deadline or their resampling share one set of replies.
/// Wall trials that differ only in their scheme or deadline take turns round by round.
[[nodiscard]] std::optional<Scores> run_trials(SweepRunner& runner, std::string_view stage,
                                               const std::vector<Trial>& trials);

}  // namespace laggard
