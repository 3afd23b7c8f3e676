#include "workloads/fit_metrics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/finite.hpp"

namespace laggard {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// log(1 + exp(x)), which does not overflow.
double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

double area_under_curve(std::span<const double> scores, const std::vector<bool>& positive) {
  std::vector<double> negatives;
  std::vector<double> positives;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    (positive[i] ? positives : negatives).push_back(scores[i]);
  }
  if (negatives.empty() || positives.empty()) return nan;

  std::ranges::sort(negatives);
  double wins = 0;
  for (const double score : positives) {
    const auto [first, end] = std::equal_range(negatives.begin(), negatives.end(), score);
    wins += static_cast<double>(first - negatives.begin()) + static_cast<double>(end - first) / 2;
  }
  return wins / static_cast<double>(negatives.size() * positives.size());
}

}  // namespace

Fit measure_fit(std::span<const double> scores, const std::vector<bool>& positive) {
  if (scores.empty() || !all_finite(scores)) return {nan, nan, nan};
  const auto count = static_cast<double>(scores.size());
  double loss = 0;
  double right = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    loss += softplus(positive[i] ? -scores[i] : scores[i]) / count;
    if ((scores[i] > 0) == positive[i]) ++right;
  }
  return {.loss = loss, .accuracy = right / count, .auc = area_under_curve(scores, positive)};
}

}  // namespace laggard
