#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/run/memo.hpp"
#include "experiment/run/plan_maker.hpp"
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

/// The rounds of each trial, in their order. Throws Stopped.
///
/// Virtual trials that differ only in their deadline or their resampling share one set of replies.
/// Wall trials that differ only in their scheme or deadline take turns round by round.
[[nodiscard]] Scores run_trials(SweepRunner& runner, std::string_view stage,
                                const std::vector<Trial>& trials);

/// Runs the jobs that a sweep in another process has delegated. Any thread may use it.
class JobRunner {
 public:
  /// `base` has the caller's own workload and schemes, if any, and is otherwise at its defaults.
  explicit JobRunner(RunSettings base) : base_(std::move(base)) {}

  [[nodiscard]] Scores run(const PortableJob& job);

 private:
  RunSettings base_;
  std::mutex mutex_;
  PlanMaker plans_;
  /// Many such processes may share a host.
  Memo memo_{250e6};
};

}  // namespace laggard
