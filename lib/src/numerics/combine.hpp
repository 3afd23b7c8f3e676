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

/// The number of columns that a thread processes at a time. It is a multiple of the tile width for
/// every vector size up to 512 bits.
inline constexpr std::size_t combine_block_width = 264;

}  // namespace laggard
