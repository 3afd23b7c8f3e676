#pragma once

#include <span>
#include <vector>

#include "workloads/dataset.hpp"

namespace laggard {

/// The change of each feature x to (x - mean) * factor, which lets one step size suit them all.
///
/// It is applied to weights and gradients and never to the rows, so bytes stay bytes and sparse
/// rows stay sparse. In both kinds of vector the bias comes last.
class FeatureScaling {
 public:
  FeatureScaling() = default;
  /// Measurements get a variance of 1. That would blow up rare features, so they and indicators get
  /// a range of 1, and pixels all get the factor of the widest. A constant feature gets 0.
  FeatureScaling(const Features& training, bool is_images);

  /// The weights that give the same scores on the rows as they are.
  [[nodiscard]] std::vector<double> unscale(std::span<const double> weights) const;
  /// Turns a weighted sum of rows, followed by the sum of its weights, into that of scaled rows.
  void scale(std::span<double> sum) const;

 private:
  std::vector<double> means_;
  std::vector<double> factors_;
};

}  // namespace laggard
