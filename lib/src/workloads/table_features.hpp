#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "io/table.hpp"
#include "workloads/columns.hpp"
#include "workloads/dataset.hpp"

namespace laggard {

/// The values and names of the features in some `rows` of a table, and notes on them: first the
/// numeric columns, and then an indicator for each category of the others.
///
/// A missing number becomes its column's mean, and an empty cell is a category like any other.
/// Throws InputError.
[[nodiscard]] Dataset table_features(const Table& table, const Columns& columns,
                                     std::span<const std::size_t> rows, std::uint64_t max_memory);

}  // namespace laggard
