#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "experiment/run/run_plan.hpp"
#include "experiment/run/score.hpp"

namespace laggard {

/// Builds what settings name, always with the same workload, whose `f` depends on its input alone.
/// It is called from one thread, and throws InputError for settings that are impossible.
using PlanFactory = std::function<RunPlan(const RunSettings&)>;

/// Rounds of many plans on the virtual clock, all against the same stragglers and inputs.
///
/// Rounds come in shards with a seed each, so they are the same at any thread count. `f` is
/// computed once for an input, as far as memory allows.
class Simulator {
 public:
  /// Thrown once a stop has been requested.
  struct Interrupted {};

  /// No two series share a seed, and none has the user's own.
  enum class Series : std::uint8_t { search = 1, confirmation };

  Simulator(std::size_t threads, std::stop_token stop_token);

  /// Adds the series' next rounds to `scores`, up to at least `rounds`.
  [[nodiscard]] std::vector<RoundScore> extend(std::vector<RoundScore> scores, RunPlan plan,
                                               Series series, std::size_t rounds);

  /// When the replies to a plan's rounds came, in increasing order.
  [[nodiscard]] std::vector<Duration> reply_times(RunPlan plan, std::size_t rounds);

 private:
  [[nodiscard]] RunPlan simulated(RunPlan plan);

  std::size_t threads_;
  std::stop_token stop_token_;
  std::optional<Function> f_;
};

}  // namespace laggard
