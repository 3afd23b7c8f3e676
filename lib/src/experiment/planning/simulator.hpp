#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "experiment/run/memo.hpp"
#include "experiment/run/run_plan.hpp"
#include "experiment/run/score.hpp"

namespace laggard {

/// Builds a RunPlan from settings. Every plan must have the same workload, whose `f` depends only
/// on its input. The factory is called from one thread, and throws InputError for impossible
/// settings.
using PlanFactory = std::function<RunPlan(const RunSettings&)>;

/// Simulates rounds of many plans on the virtual clock, all with the same stragglers and inputs.
///
/// Rounds are grouped in shards that each have their own seed, so the results do not depend on the
/// number of threads. The results of `f` are cached, as far as memory allows.
class Simulator {
 public:
  /// Thrown once a stop has been requested.
  struct Interrupted {};

  /// An independent sequence of rounds. Each series has its own seeds, which differ from the
  /// user's.
  enum class Series : std::uint8_t { search = 1, confirmation };

  Simulator(std::size_t threads, std::stop_token stop_token);

  /// Appends the next rounds of the series to `scores`, until there are at least `rounds`.
  [[nodiscard]] std::vector<RoundScore> extend(std::vector<RoundScore> scores, RunPlan plan,
                                               Series series, std::size_t rounds);

  /// The arrival times of all replies in `rounds` rounds of a plan, in increasing order.
  [[nodiscard]] std::vector<Duration> reply_times(RunPlan plan, std::size_t rounds);

 private:
  [[nodiscard]] RunPlan simulated(RunPlan plan);
  /// Counts more rounds, and returns how many threads fit beside them. Throws InputError if none
  /// does.
  [[nodiscard]] std::size_t make_room(const RunPlan& plan, std::size_t more_rounds);

  std::size_t threads_;
  std::stop_token stop_token_;
  std::optional<Memo> memo_;
  std::size_t kept_rounds_ = 0;
};

}  // namespace laggard
