#pragma once

#include <span>
#include <vector>

namespace laggard {

/// How well some weights do.
struct Fit {
  /// The mean cross-entropy, with no penalty.
  double loss = 0;
  double accuracy = 0;
  /// The chance that a positive row outscores a negative one. A tie counts half.
  double auc = 0;
};

/// For `scores` that are the log-odds of the positive class. The figures are NaN if there are no
/// scores or one is not finite, and so is the AUC if a class has no row.
[[nodiscard]] Fit measure_fit(std::span<const double> scores, const std::vector<bool>& positive);

}  // namespace laggard
