#pragma once

#include <cstddef>
#include <span>

#include "io/table.hpp"
#include "workloads/column_roles.hpp"
#include "workloads/dataset.hpp"

namespace laggard {

/// Builds the features of the given `rows` of a table, with their names and notes for the user. The
/// numeric columns come first, followed by a one-hot indicator for each category of the categorical
/// columns.
///
/// A missing number becomes its column's mean, and an empty cell is a category like any other.
/// Throws InputError.
[[nodiscard]] Dataset table_features(const Table& table, const ColumnRoles& columns,
                                     std::span<const std::size_t> rows, MemoryBudget budget);

}  // namespace laggard
