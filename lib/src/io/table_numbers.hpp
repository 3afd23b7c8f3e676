// Converts the text cells of a Table to numbers.
#pragma once

#include <cstddef>
#include <span>

#include <laggard/core/matrix.hpp>

#include "io/array.hpp"
#include "io/table.hpp"

namespace laggard {

/// The given columns as numbers, with true and false as 1 and 0. Throws InputError.
[[nodiscard]] Matrix read_numbers(const Table& table, std::span<const std::size_t> columns,
                                  Gaps gaps);

/// Reads every column as numbers, except index columns and columns that hold only words. Throws
/// InputError.
[[nodiscard]] Array read_numbers(const Table& table, Gaps gaps);

}  // namespace laggard
