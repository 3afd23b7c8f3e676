#pragma once

#include <cmath>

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

}  // namespace laggard
