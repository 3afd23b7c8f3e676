// Columns as a user names them: by their header, or by their position.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "io/table.hpp"

namespace laggard {

/// For messages: its name in quotes, or else its position.
[[nodiscard]] std::string quote_column(const Table::Column& column);

/// For messages: "'x', 'y' and 3".
[[nodiscard]] std::string list_columns(std::span<const Table::Column> columns);

/// The index of the column that the value `wanted` of `flag` stands for: by its exact name, its
/// name in any case, or its position, in that order. Throws InputError; messages name `file`.
[[nodiscard]] std::size_t find_column(std::span<const Table::Column> columns,
                                      std::string_view wanted, std::string_view flag,
                                      std::string_view file);

}  // namespace laggard
