#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "workloads/dataset.hpp"

namespace laggard {

class OutputFile;

/// How well some weights do.
struct Fit {
  /// The mean cross-entropy, with no penalty.
  double loss = 0;
  double accuracy = 0;
  double auc = 0;
};

/// Logistic regression on a dataset that is split for training and testing. It is immutable. The
/// weights are one for each scaled feature, and then the bias.
class Logistic {
 public:
  /// Shuffles by `seed`, and keeps `holdout` of each class for testing. Throws InputError.
  Logistic(std::shared_ptr<const Dataset> data, double holdout, std::uint64_t seed);

  [[nodiscard]] const Dataset& data() const;
  [[nodiscard]] std::size_t weight_count() const;
  [[nodiscard]] std::size_t training_rows() const;
  [[nodiscard]] std::size_t test_rows() const;

  /// The gradient of the mean training loss is the sum of these, over `subsets` nearly equal parts.
  [[nodiscard]] std::vector<double> partial_gradient(std::size_t subset, std::size_t subsets,
                                                     std::span<const double> weights) const;
  /// A bound on the curvature of that loss, so that a step of its inverse is safe.
  [[nodiscard]] double curvature() const;

  [[nodiscard]] Fit training_fit(std::span<const double> weights) const;
  [[nodiscard]] Fit test_fit(std::span<const double> weights) const;

  /// Writes weights that apply to the features as the file has them.
  void write_weights(OutputFile& file, std::span<const double> weights) const;
};

}  // namespace laggard
