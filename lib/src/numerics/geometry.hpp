// Distances and paths between matrix rows, treated as points in Euclidean space.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

[[nodiscard]] double squared_distance(std::span<const double> a, std::span<const double> b);

/// The matrix of distances between all pairs of rows.
[[nodiscard]] Matrix distances(MatrixView points);

/// The median of the non-zero distances among the first `count` rows, or 1 if there are none.
[[nodiscard]] double typical_distance(MatrixView points, std::size_t count);

/// Groups of rows that are bitwise equal.
struct DistinctRows {
  /// The index of the first row of each group.
  std::vector<std::size_t> firsts;
  /// For each row, the index of its group in `firsts`.
  std::vector<std::size_t> kind_of;
};

[[nodiscard]] DistinctRows distinct_rows(const Rows& rows);

/// An order of the rows that makes a short open path: nearest neighbours, then 2-opt.
[[nodiscard]] std::vector<std::size_t> short_path(MatrixView points);

}  // namespace laggard
