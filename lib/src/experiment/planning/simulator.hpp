#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "experiment/run/memo.hpp"
#include "experiment/run/run_plan.hpp"
#include "experiment/run/score.hpp"
#include "experiment/supervision.hpp"

namespace laggard {

/// Simulates rounds of many plans on the virtual clock, all with the same stragglers and inputs.
///
/// Rounds are grouped in shards that each have their own seed, so the results do not depend on the
/// number of threads. The results of `f` are cached, as far as memory allows, so all plans must
/// have the same workload. Its members throw Stopped.
class Simulator {
 public:
  /// An independent sequence of rounds. Each series has its own seeds, which differ from the
  /// user's.
  enum class Series : std::uint8_t { search = 1, confirmation };

  explicit Simulator(const Supervision& supervision) : supervision_(supervision) {}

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

  const Supervision& supervision_;
  std::optional<Memo> memo_;
  std::size_t kept_rounds_ = 0;
};

}  // namespace laggard
