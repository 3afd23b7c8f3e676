#pragma once

#include <cstddef>

#include <laggard/codes/code.hpp>

namespace laggard {

/// Task n is input n mod K. The first K are for `f`, and the others for a cheaper helper, whose
/// replies stand in for those that are lost. The policy says which of them are sent.
class BackupCode final : public Code {
 public:
  /// `covers` is how many tasks the helper has for each input.
  BackupCode(std::size_t points, std::size_t covers, double cost);

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override;

  std::size_t covers_;
  double cost_;
};

}  // namespace laggard
