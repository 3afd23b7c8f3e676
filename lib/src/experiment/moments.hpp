#pragma once

#include <cmath>
#include <utility>

namespace laggard {

/// A running mean and its standard error, by Welford's method.
class Moments {
 public:
  void add(double value) {
    const double step = value - mean_;
    mean_ += step / ++count_;
    squares_ += step * (value - mean_);
  }

  /// NaN with no values.
  [[nodiscard]] double mean() const { return count_ > 0 ? mean_ : NAN; }
  /// NaN with fewer than two values.
  [[nodiscard]] double standard_error() const {
    return count_ > 1 ? std::sqrt(squares_ / (count_ - 1) / count_) : NAN;
  }

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

/// Sums over deviations in order. Their lag-1 autocorrelation is `products / squares`.
struct LagSums {
  void add(double deviation) {
    squares += deviation * deviation;
    products += deviation * std::exchange(previous, deviation);
  }

  double squares = 0;
  double products = 0;
  double previous = 0;
};

}  // namespace laggard
