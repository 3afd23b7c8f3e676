#pragma once

#include <cstddef>
#include <span>

#include <laggard/core/matrix.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// The product of `weights` and `rows`, written row by row to `out`: output i is the sum over j of
/// weights(i, j) times row j.
void combine(MatrixView weights, const Rows& rows, std::span<double> out);

[[nodiscard]] Matrix combine(MatrixView weights, const Rows& rows);

/// The columns for one thread at a time: whole strips of tiles, for vectors of up to 512 bits.
inline constexpr std::size_t combine_block_width = 264;

}  // namespace laggard
