#pragma once

#include <string>
#include <string_view>

namespace laggard {

/// A text file as UTF-8, with no byte-order mark and with '\n' for every kind of line end. The
/// bytes may be UTF-8, UTF-16, UTF-32 or Latin-1. Throws InputError if they are not text.
[[nodiscard]] std::string decode_text(std::string_view bytes, std::string_view name);

}  // namespace laggard
