// Well-known formats that Laggard cannot read. Each is refused by its name, with a way to convert
// it.
#pragma once

#include <string_view>

namespace laggard {

/// Throws InputError if the bytes are a workbook, a pickle, an archive or the like.
void refuse_unsupported_format(std::string_view bytes, std::string_view name);

/// Throws InputError if text that should hold an array is in a format other than a table, such as
/// JSON. `text` must come from decode_text.
void refuse_unsupported_text(std::string_view text, std::string_view name);

}  // namespace laggard
