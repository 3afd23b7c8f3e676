#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "codes/gradient_design.hpp"

namespace laggard {

/// Finds, and remembers, how to combine the messages of a set of workers. It never takes a
/// construction at its word: it measures how far each set of weights is from giving the sum.
class GradientSolver {
 public:
  struct Solution {
    /// A row per piece, and a column per worker that arrived.
    Matrix weights;
    /// As GradientCode::Sum has it.
    double error_bound = 0;
  };

  /// With fewer than `quorum` replies it may fall back on least squares.
  GradientSolver(GradientDesign design, std::size_t quorum);

  [[nodiscard]] const GradientDesign& design() const { return design_; }

  /// `arrived` is in increasing order. Any thread may call it.
  [[nodiscard]] std::shared_ptr<const Solution> solve(
      const std::vector<std::size_t>& arrived) const;

 private:
  [[nodiscard]] Solution solve_afresh(const std::vector<std::size_t>& arrived) const;

  GradientDesign design_;
  std::size_t quorum_;

  mutable std::mutex mutex_;
  mutable std::map<std::vector<std::size_t>, std::shared_ptr<const Solution>> known_;
};

}  // namespace laggard
