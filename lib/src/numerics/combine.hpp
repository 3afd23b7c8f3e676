#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// The product of `weights` and `rows`, written row by row to `out`: output i is the sum over j of
/// weights(i, j) times row j.
void combine(MatrixView weights, const Rows& rows, std::span<double> out);

[[nodiscard]] Matrix combine(MatrixView weights, const Rows& rows);

/// A multiple of another row, to add to a row before it is used.
struct Addend {
  const double* row;
  double factor;
};
using Addends = std::vector<Addend>;

/// Writes the sum of two.
void blend(Addend a, Addend b, std::span<double> out);

/// The columns that suit one call of `combine_block`: whole strips, for vectors of any length.
inline constexpr std::size_t combine_block_width = 264;

/// The same product on this thread, for as many columns from `first` on as `out` has, and with an
/// addend for each row.
void combine_block(MatrixView weights, const Rows& rows, const Addends& addends, std::size_t first,
                   Matrix& out);

}  // namespace laggard
