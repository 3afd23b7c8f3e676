#pragma once

#include <span>
#include <vector>

namespace laggard {

/// How well a model fits a set of labelled rows.
struct Fit {
  /// The mean cross-entropy, with no penalty.
  double loss = 0;
  double accuracy = 0;
  /// The chance that a positive row outscores a negative one. A tie counts half.
  double auc = 0;
};

/// `scores` are the log-odds of the positive class. All results are NaN if there are no scores or a
/// score is not finite. The AUC is also NaN if one of the classes has no rows.
[[nodiscard]] Fit measure_fit(std::span<const double> scores, const std::vector<bool>& positive);

}  // namespace laggard
