#pragma once

#include <string_view>

namespace laggard {

/// Refuses the formats that people mistake for an array or a table, such as a workbook, a pickle or
/// an archive, and says how to convert them.
void refuse_foreign_format(std::string_view bytes, std::string_view name);

}  // namespace laggard
