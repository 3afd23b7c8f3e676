#pragma once

#include <cstddef>

#include <laggard/codes/code.hpp>

namespace laggard {

/// Lagrange coding, for an `f` that is a polynomial: any `threshold()` replies determine the
/// outputs, and a round stops there. With fewer replies, the outputs are approximate.
///
/// Wide gaps among the replies amplify rounding errors, especially at a high threshold. An output
/// is marked exact only if it keeps ten significant digits, and the round continues until every
/// output is exact.
class Lagrange final : public Code {
 public:
  struct Options {
    std::size_t points = 0;
    std::size_t workers = 0;
    /// The total degree of `f`. The code does not check that this is correct.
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
