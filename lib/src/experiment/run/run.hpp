#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "experiment/run/round_replay.hpp"
#include "experiment/run/run_plan.hpp"
#include "experiment/run/score.hpp"
#include "experiment/supervision.hpp"

namespace laggard {

/// The rounds of one plan on a cluster of its own. The calling thread is the event loop.
class Run {
 public:
  struct Options {
    /// Ends the run. Rounds in flight are not scored.
    std::stop_token stop_token;
    /// Sees each round once it is scored, also in the warm-up, on some thread, one call at a time.
    std::function<void(const Outcome&, const RoundScore&)> observer;
    /// Computes `f` and the codes on the calling thread too. Only for the virtual clock.
    bool single_threaded = false;
    /// Receives a reply-by-reply replay of each round, after the observer. Setting it costs an
    /// extra decoding for most replies.
    std::function<void(const RoundReplay&)> listener;
  };

  Run(RunPlan plan, Options options);
  Run(Run&&) noexcept;
  ~Run();

  /// Runs the next round, so that several runs can take turns. If the rounds overlap,
  /// there can be no pause between them, so one call runs them all. Returns false once no round is
  /// left.
  bool advance();

  [[nodiscard]] const RunPlan& plan() const;
  /// In order of round number, and without the warm-up.
  [[nodiscard]] const std::vector<RoundScore>& scores() const;

 private:
  class Driver;
  std::unique_ptr<Driver> driver_;
};

/// The scores of all of a plan's rounds, or of those before a stop.
std::vector<RoundScore> run_to_end(RunPlan plan, Run::Options options);

/// The scores of all of a virtual plan's rounds, computed on this thread alone. Throws Stopped.
std::vector<RoundScore> simulate(RunPlan plan, Run::Options options);

/// Advances each run in turn until all are done, so that changes in the host's speed affect all
/// alike.
void run_interleaved(
    std::vector<Run>& runs, const std::function<void()>& after_turn = [] {});

}  // namespace laggard
