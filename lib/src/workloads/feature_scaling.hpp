#pragma once

#include <span>
#include <vector>

#include "workloads/dataset.hpp"

namespace laggard {

/// Scales each feature x to (x - mean) * factor, so that one step size suits all features.
///
/// The scaling is applied to weights and gradients rather than to the rows, so rows can stay stored
/// as bytes or in sparse form. The bias is the last entry of both weights and gradients.
class FeatureScaling {
 public:
  FeatureScaling() = default;
  /// Most features are scaled to a variance of 1. That would make rare features very large, so they
  /// and indicators are scaled to a range of 1 instead. All pixels share the factor of the pixel
  /// with the widest range. A constant feature gets the factor 0.
  FeatureScaling(const Features& training, bool is_images);

  /// Converts weights for scaled rows into weights that give the same scores on unscaled rows.
  [[nodiscard]] std::vector<double> unscale(std::span<const double> weights) const;
  /// Converts a weighted sum of unscaled rows, in place, into the same sum of scaled rows. The last
  /// entry of `sum` must be the total of the rows' weights.
  void scale(std::span<double> sum) const;

 private:
  std::vector<double> means_;
  std::vector<double> factors_;
};

}  // namespace laggard
