#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/array.hpp"
#include "io/records.hpp"

namespace laggard {

/// Everything above the data of a table: titles, the header, and a row of units.
struct Heading {
  /// One name per column; a name may be empty. The vector is empty if the table has no header.
  std::vector<std::string> names;
  /// One unit per name, or empty if the table has no row of units.
  std::vector<std::string> units;
  /// The first record below the heading.
  std::size_t end = 0;
  /// Whether the heading's last record might instead be a data row whose values are all missing.
  bool may_hide_row = false;
};

/// Finds the heading. Throws InputError if it is unclear whether the first row is a header or data.
[[nodiscard]] Heading find_heading(const Records& records, std::string_view name,
                                   const std::optional<TableLayout>& layout);

}  // namespace laggard
