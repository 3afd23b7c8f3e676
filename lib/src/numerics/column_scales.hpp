#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// A distance between rows, in which a difference in each column is multiplied by its own factor.
struct ColumnScales {
  /// The scales under which each column of `rows` has a range of 1, so that its unit plays no part.
  /// A column that is constant, or varies only by rounding, gets 0.
  [[nodiscard]] static ColumnScales unit_ranges(const Rows& rows);

  /// How many columns have a factor above 0.
  [[nodiscard]] std::size_t used_columns() const;

  /// The scaled differences of `rows` from `origin`, between which distances are Euclidean.
  [[nodiscard]] Matrix apply(const Rows& rows, std::span<const double> origin) const;
  [[nodiscard]] Matrix apply(const Rows& rows) const { return apply(rows, rows.row(0)); }

  /// The indices of the `count` rows nearest to `target`, or of all rows, in increasing order.
  [[nodiscard]] std::vector<std::size_t> nearest(const Rows& rows, std::span<const double> target,
                                                 std::size_t count) const;

  std::vector<double> factors;
};

}  // namespace laggard
