#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "workloads/dataset.hpp"
#include "workloads/feature_scaling.hpp"
#include "workloads/fit_metrics.hpp"

namespace laggard {

class OutputFile;

/// Logistic regression on a dataset that is split for training and testing. It is immutable. The
/// weights are one for each scaled feature, and then the bias.
class Logistic {
 public:
  /// Shuffles by `seed`, and keeps `holdout` of each class for testing. Throws InputError.
  Logistic(std::shared_ptr<const Dataset> data, double holdout, std::uint64_t seed);

  [[nodiscard]] const Dataset& data() const { return *data_; }
  [[nodiscard]] std::size_t weight_count() const { return data_->features() + 1; }
  [[nodiscard]] std::size_t training_rows() const { return training_.positive.size(); }
  [[nodiscard]] std::size_t test_rows() const { return test_.positive.size(); }

  /// The gradient from one of `subsets` nearly equal parts of the training rows. The partial
  /// gradients add up to the gradient of the mean training loss.
  [[nodiscard]] std::vector<double> partial_gradient(std::size_t subset, std::size_t subsets,
                                                     std::span<const double> weights) const;
  /// An upper bound on the curvature of the training loss. A step size of 1 / curvature() is safe.
  [[nodiscard]] double curvature() const { return curvature_; }

  [[nodiscard]] Fit training_fit(std::span<const double> weights) const;
  [[nodiscard]] Fit test_fit(std::span<const double> weights) const;

  /// Writes the weights, converted so that they apply to the original, unscaled features. The
  /// file's path must pass check_array_path. The caller commits the file.
  void write_weights(OutputFile& file, std::span<const double> weights) const;

 private:
  /// The training rows or the test rows, stored contiguously in shuffled order.
  struct Part {
    Features values;
    std::vector<bool> positive;
  };

  /// The sum of slope(row, score) times the scaled row, for the rows in [first, end), divided by
  /// the number of training rows.
  template <class Slope>
  [[nodiscard]] std::vector<double> weighted_rows(std::size_t first, std::size_t end,
                                                  std::span<const double> weights,
                                                  const Slope& slope) const;
  [[nodiscard]] double find_curvature() const;
  [[nodiscard]] Fit fit(const Part& part, std::span<const double> weights) const;

  std::shared_ptr<const Dataset> data_;
  Part training_;
  Part test_;
  FeatureScaling scaling_;
  double curvature_ = 0;
};

}  // namespace laggard
