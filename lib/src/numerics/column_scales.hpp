#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// A distance between rows, in which a difference in each column is multiplied by its own factor.
struct ColumnScales {
  /// A point this far away is as unrelated as one at infinity. The cap keeps squares finite.
  static constexpr double farthest = 1e100;
  /// Beyond so many columns, a batch cannot tell a length for each.
  static constexpr std::size_t few_columns = 32;

  /// The scales under which each column of `rows` has a range of 1, so that its unit plays no part.
  /// A column that is constant, or varies only by rounding, gets 0.
  [[nodiscard]] static ColumnScales unit_ranges(const Rows& rows);
  /// Those, for a few columns. Of more, each also counts by how well its values fill its range, so
  /// that a pixel which is seldom lit counts for little. That has no unit either.
  [[nodiscard]] static ColumnScales of_inputs(const Rows& rows);

  /// How many columns have a factor above 0.
  [[nodiscard]] std::size_t used_columns() const;

  /// The scaled differences of `rows` from `origin`, between which distances are Euclidean.
  [[nodiscard]] Matrix apply(const Rows& rows, std::span<const double> origin) const;
  [[nodiscard]] Matrix apply(const Rows& rows) const { return apply(rows, rows.row(0)); }

  /// Fills `squares` with the squared distances from `target` to as many of the first rows.
  void squared_distances(const Rows& rows, std::span<const double> target,
                         std::span<double> squares) const;
  /// The distance between each two rows.
  [[nodiscard]] Matrix distances(const Rows& rows) const;

  /// The indices of the `count` rows nearest to `target`, or of all rows, in increasing order.
  [[nodiscard]] std::vector<std::size_t> nearest(const Rows& rows, std::span<const double> target,
                                                 std::size_t count) const;

  std::vector<double> factors;
};

}  // namespace laggard
