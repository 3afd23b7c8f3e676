// How long an iteration of gradient descent is expected to take, before any is run.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "experiment/train/train_settings.hpp"

namespace laggard {

struct IterationTimes {
  struct Entry {
    std::size_t d = 0;
    std::size_t s = 0;
    std::size_t m = 0;
    double expected_ms = 0;
    /// 0 by quadrature.
    double se_ms = 0;
    /// The share of iterations that reach the deadline without their n - s replies.
    double short_share = 0;
  };

  /// Every (d, s, m) with k = n and d = s + m, by m and then by d.
  std::vector<Entry> table;
  /// How many iterations were simulated; 0 for quadrature.
  std::size_t rounds = 0;

  [[nodiscard]] const Entry& uncoded() const { return table.front(); }
  [[nodiscard]] const Entry& best() const;
  /// The best with m = 1.
  [[nodiscard]] const Entry& best_tandon() const;
};

/// An iteration that reaches the deadline is quick, but its gradient is not exact. So codes are
/// ranked by this of the share that do, and only then by their time.
[[nodiscard]] inline double shortfall(double short_share) {
  return short_share > 0.01 ? short_share : 0;
}

/// By quadrature if both delays are shifted exponentials, with no faults, no deadline of the user's
/// and no `rounds`. Otherwise by simulation, on the draws that training would meet. Throws
/// InputError.
[[nodiscard]] IterationTimes iteration_times(const TrainSettings& settings,
                                             std::optional<std::size_t> rounds = std::nullopt);

}  // namespace laggard
