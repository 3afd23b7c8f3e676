#include "workloads/feature_scaling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/require.hpp"

namespace laggard {
namespace {

/// A feature is rare if it is non-zero in less than this fraction of the rows.
constexpr double rare_share = 0.05;

/// The mean and the spread of one feature, by Welford's updates.
struct Moments {
  /// Adds `value` as many times as `copies` says.
  void add(double value, double copies = 1) {
    count += copies;
    const double step = value - mean;
    mean += step * (copies / count);
    squares += copies * step * (value - mean);
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }

  [[nodiscard]] double range() const { return highest - lowest; }
  [[nodiscard]] double deviation() const { return std::sqrt(squares / count); }

  double count = 0;
  double mean = 0;
  double squares = 0;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();
};

/// The moments of each column's non-zero entries.
template <class Rows>
std::vector<Moments> moments_of(const Rows& rows) {
  std::vector<Moments> features(rows.cols());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    rows.for_each_entry(i, [&](std::size_t col, double value) { features[col].add(value); });
  }
  return features;
}

}  // namespace

FeatureScaling::FeatureScaling(const Features& training, bool is_images) {
  auto features = std::visit([](const auto& rows) { return moments_of(rows); }, training);
  const auto count =
      static_cast<double>(std::visit([](const auto& rows) { return rows.rows(); }, training));

  std::vector<double> units;
  for (Moments& feature : features) {
    const bool is_measurement = feature.range() > 0 && feature.count >= rare_share * count;
    if (feature.count < count) feature.add(0, count - feature.count);
    // The squares of extreme values may overflow or underflow. The range is used in that case.
    const bool has_deviation = is_measurement && !is_images && std::isnormal(feature.deviation());
    units.push_back(has_deviation ? feature.deviation() : feature.range());
    means_.push_back(feature.mean);
  }

  const double widest = std::ranges::max(units);
  require(std::isfinite(widest), "a feature spans more than a double can hold; scale it down");
  for (const double unit : units) {
    factors_.push_back(std::isnormal(unit) ? 1 / (is_images ? widest : unit) : 0);
  }
}

std::vector<double> FeatureScaling::unscale(std::span<const double> weights) const {
  require(weights.size() == factors_.size() + 1, "the model has {} weights, not {}",
          factors_.size() + 1, weights.size());
  std::vector<double> plain(weights.begin(), weights.end());
  double shift = 0;
  for (std::size_t j = 0; j < factors_.size(); ++j) {
    plain[j] *= factors_[j];
    shift += plain[j] * means_[j];
  }
  plain[factors_.size()] -= shift;
  return plain;
}

void FeatureScaling::scale(std::span<double> sum) const {
  const double total = sum.back();
  for (std::size_t j = 0; j < factors_.size(); ++j) {
    sum[j] = (sum[j] - total * means_[j]) * factors_[j];
  }
}

}  // namespace laggard
