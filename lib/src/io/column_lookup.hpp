// Finds and describes columns the way a user refers to them: by name or by position.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace laggard {

/// For messages: the column's name in quotes, or its position if it has no name.
[[nodiscard]] std::string quote_column(const Table::Column& column);

/// For messages: "'x', 'y' and 3".
[[nodiscard]] std::string list_columns(std::span<const Table::Column> columns);

/// The index of the column that the user chose by passing `wanted` to `flag`. It tries the exact
/// name, then the name ignoring case, then the position. Throws InputError with a message that
/// names `file`.
[[nodiscard]] std::size_t find_column(std::span<const Table::Column> columns,
                                      std::string_view wanted, std::string_view flag,
                                      std::string_view file);

/// Like find_column, for each entry of a list with commas.
[[nodiscard]] std::vector<std::size_t> find_listed_columns(std::span<const Table::Column> columns,
                                                           std::string_view list,
                                                           std::string_view flag,
                                                           std::string_view file);

}  // namespace laggard
