#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "experiment/run/run_plan.hpp"
#include "experiment/sweep/checkpoint.hpp"

namespace laggard {

/// One run among many.
struct Trial {
  RunPlan plan;
  /// Which resampling of the trace the plan has; 0 for the trace itself.
  std::size_t resample = 0;
  /// Where its outputs go, if anywhere.
  std::filesystem::path output;
};

/// Runs trials as fast as fairness allows, and keeps a checkpoint of each that is finished.
///
/// Virtual trials run in parallel, a thread each, and those that differ only in their deadline or
/// their resampling share one set of replies. Wall trials have the host to themselves, and those
/// that differ only in their scheme or deadline take turns round by round.
class TrialRunner {
 public:
  struct Options {
    std::filesystem::path checkpoints;
    std::size_t threads = 1;
    std::stop_token stop_token;
    /// Gets the share of the remaining work that is done, from any thread.
    std::function<void(double share)> on_progress;
  };

  explicit TrialRunner(Options options);

  /// The trials' rounds, in their order; nothing if it was stopped.
  [[nodiscard]] std::optional<Scores> run(const std::vector<Trial>& trials);

  /// How many trials came from checkpoints.
  [[nodiscard]] std::size_t resumed() const { return resumed_; }
  void remove_checkpoints() const { checkpoints_.remove(keys_); }

 private:
  struct Group;

  [[nodiscard]] std::vector<Group> make_groups(const std::vector<Trial>& trials);
  [[nodiscard]] std::string describe(const Trial& trial);
  void run_group(Group& group, const std::function<void()>& on_turn) const;

  Options options_;
  Checkpoints checkpoints_;
  std::vector<std::string> keys_;
  FileFingerprints fingerprints_;
  std::size_t resumed_ = 0;
};

}  // namespace laggard
