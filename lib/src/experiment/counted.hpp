// Counts in sentences.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace laggard {

/// "1 worker", "2 workers", "2 replies".
[[nodiscard]] inline std::string counted(std::size_t count, std::string_view noun) {
  std::string text = std::to_string(count).append(" ").append(noun);
  if (count == 1) return text;
  return text.ends_with('y') ? text.replace(text.size() - 1, 1, "ies") : text + 's';
}

[[nodiscard]] constexpr std::string_view is_or_are(std::size_t count) {
  return count == 1 ? "is" : "are";
}

}  // namespace laggard
