// How long an iteration of gradient descent is expected to take, before any is run.
#pragma once

#include <cstddef>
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
    /// The standard error of `expected_ms`. It is 0 if that was computed by quadrature.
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

/// The share of iterations that reach the deadline, or 0 if it is at most 1%. Such iterations have
/// a bounded time but an inexact gradient, so codes are ranked by this value first, and then by
/// time.
[[nodiscard]] inline double shortfall(double short_share) {
  return short_share > 0.01 ? short_share : 0;
}

/// Uses quadrature if both delays are shifted exponentials, there are no faults, the deadline is
/// the default, and `rounds` is not given. Otherwise it simulates, with the same random delays that
/// training would get. Throws InputError.
[[nodiscard]] IterationTimes iteration_times(const TrainSettings& settings,
                                             std::optional<std::size_t> rounds = std::nullopt);

/// An estimate of the memory that it takes to work out that table and to report it.
[[nodiscard]] double iteration_times_bytes(const TrainSettings& settings,
                                           std::optional<std::size_t> rounds = std::nullopt);

}  // namespace laggard
