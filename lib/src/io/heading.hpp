#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/records.hpp"

namespace laggard {

/// All that stands above the data of a table: titles, the header, and a row of units.
struct Heading {
  /// A name per column, which may be empty. There are none without a header.
  std::vector<std::string> names;
  /// As many as there are names, or none.
  std::vector<std::string> units;
  /// The first record below the heading.
  std::size_t end = 0;
  /// Whether the heading's last record could as well be a row whose values are missing.
  bool may_hide_row = false;
};

/// Throws InputError if the first row could be a header as well as data.
[[nodiscard]] Heading find_heading(const Records& records, std::string_view name);

}  // namespace laggard
