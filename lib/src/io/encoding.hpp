#pragma once

#include <string>
#include <string_view>

namespace laggard {

/// Converts a text file to UTF-8, removes its byte-order mark, and turns every line ending into
/// '\n'. The bytes may be UTF-8, UTF-16, UTF-32 or Latin-1. Throws InputError if they are not text.
[[nodiscard]] std::string decode_text(std::string_view bytes, std::string_view name);

}  // namespace laggard
