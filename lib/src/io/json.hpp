// Parses JSON that someone else wrote.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace laggard {

/// Keys keep the order in which they were set. NaN and infinity are written as null.
using Json = nlohmann::ordered_json;

/// Copying or writing a value recurses, so a deep one would overflow the stack.
inline constexpr std::size_t max_json_depth = 64;
/// An ordered object finds a key by linear search, so parsing a wide one takes quadratic time.
inline constexpr std::size_t max_json_keys = 10'000;

/// The text of one value, and the line of its file on which it starts.
struct JsonText {
  std::string_view text;
  std::size_t line = 1;
};

/// Whether the text opens a JSON list or object. A column name such as "[ms]" does not.
[[nodiscard]] bool is_json(std::string_view text);

/// The lists and objects that follow one another in `text`, as in JSON Lines. Throws InputError,
/// naming `name`, if one is beyond the limits above.
[[nodiscard]] std::vector<JsonText> split_json(std::string_view text, std::string_view name);

/// Throws InputError, naming `name`, if the value is malformed or beyond the limits above.
[[nodiscard]] Json parse_json(const JsonText& json, std::string_view name);

}  // namespace laggard
