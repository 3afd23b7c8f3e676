#include "io/column_lookup.hpp"

#include <vector>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"

namespace laggard {

std::string quote_column(const Table::Column& column) {
  return column.name.empty() ? std::to_string(column.position) : excerpt(column.name);
}

std::string list_columns(std::span<const Table::Column> columns) {
  std::vector<std::string> names;
  for (const Table::Column& column : columns) names.push_back(quote_column(column));
  return list_some(names);
}

std::size_t find_column(std::span<const Table::Column> columns, std::string_view wanted,
                        std::string_view flag, std::string_view file) {
  const auto by = [&](const auto& key, std::string_view value) {
    std::vector<std::size_t> matches;
    for (std::size_t col = 0; col < columns.size(); ++col) {
      if (key(columns[col]) == value) matches.push_back(col);
    }
    return matches;
  };
  auto found = by([](const auto& column) { return column.name; }, wanted);
  if (found.empty()) {
    found = by([](const auto& column) { return lower_case(column.name); }, lower_case(wanted));
  }
  if (found.empty()) {
    found = by([](const auto& column) { return std::to_string(column.position); }, wanted);
  }
  require(!found.empty(), "{} has no column {} ({}); give a name, or a position from 1: it has {}",
          file, excerpt(wanted), flag, list_columns(columns));
  require(found.size() == 1, "{} has {} columns called {} ({}); give a position from 1", file,
          found.size(), excerpt(wanted), flag);
  return found.front();
}

std::vector<std::size_t> find_listed_columns(std::span<const Table::Column> columns,
                                             std::string_view list, std::string_view flag,
                                             std::string_view file) {
  std::vector<std::size_t> found;
  for (const std::string_view wanted : split(list, ',')) {
    if (!wanted.empty()) found.push_back(find_column(columns, wanted, flag, file));
  }
  return found;
}

}  // namespace laggard
