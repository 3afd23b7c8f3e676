#pragma once

#include <vector>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// Few coordinates for a batch and for any blend of it, of order 1 whatever the batch's own scale.
///
/// They are the batch's principal components, each stretched by its spread to the power `emphasis`.
/// Zero keeps distances as they are. More makes the main directions of the data count for more than
/// its fine detail, as most functions of real data do. A batch that is large in both rows and
/// width keeps its own coordinates, as the components would cost more than they save.
class InputSpace {
 public:
  InputSpace(const Rows& batch, double emphasis);

  /// The coordinates of the batch itself.
  [[nodiscard]] const Matrix& batch() const { return places_; }
  /// Those of any rows, which cost more.
  [[nodiscard]] Matrix coordinates(const Rows& rows) const;

 private:
  [[nodiscard]] Matrix normalised(const Rows& rows) const;

  std::vector<double> centre_;
  double scale_ = 0;
  Matrix normalised_batch_;
  Matrix places_;
  /// A row for each coordinate: its direction, or for a wide batch the blend of the batch that is
  /// its direction. Empty if rows keep their own coordinates.
  Matrix directions_;
};

}  // namespace laggard
