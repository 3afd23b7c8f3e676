#pragma once

#include <string_view>

namespace laggard {

/// Throws InputError if the bytes are in a well-known format that Laggard cannot read, such as a
/// workbook, a pickle or an archive. The message says how to convert the file.
void refuse_unsupported_format(std::string_view bytes, std::string_view name);

}  // namespace laggard
