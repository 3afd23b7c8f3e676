// Rows as points of a space.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

[[nodiscard]] double squared_distance(std::span<const double> a, std::span<const double> b);

/// The distance between each two rows.
[[nodiscard]] Matrix distances(MatrixView points);

/// The `count` rows nearest to `target`, or all if there are no more, in no order.
[[nodiscard]] std::vector<std::size_t> nearest_rows(MatrixView points,
                                                    std::span<const double> target,
                                                    std::size_t count);

/// Rows that are equal bit for bit, taken as one.
struct DistinctRows {
  /// The first row of each kind.
  std::vector<std::size_t> firsts;
  /// For each row, its kind's place in `firsts`.
  std::vector<std::size_t> kind_of;
};

[[nodiscard]] DistinctRows distinct_rows(const Rows& rows);

/// An order of the rows that makes a short open path: nearest neighbours, then 2-opt.
[[nodiscard]] std::vector<std::size_t> short_path(MatrixView points);

}  // namespace laggard
