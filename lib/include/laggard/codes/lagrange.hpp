#pragma once

#include <cstddef>

#include <laggard/codes/code.hpp>

namespace laggard {

/// Lagrange coding, for an `f` that is a polynomial: any `threshold()` replies determine the
/// outputs, and a round stops there. From fewer it approximates.
///
/// Wide gaps among the replies amplify their rounding, the more so the higher the threshold. An
/// output is exact only while that leaves it ten digits, and until all are, the round goes on.
class Lagrange final : public Code {
 public:
  struct Options {
    std::size_t points = 0;
    std::size_t workers = 0;
    /// The total degree of `f`. The code takes this on trust.
    std::size_t degree = 0;
  };

  explicit Lagrange(const Options& options);

  /// The recovery threshold of a full batch, (K - 1) · degree + 1.
  [[nodiscard]] std::size_t threshold() const { return (points() - 1) * degree_ + 1; }

  [[nodiscard]] TaskLayout layout() const override { return TaskLayout::curve; }

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override;

  std::size_t degree_;
};

}  // namespace laggard
