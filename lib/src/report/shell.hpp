// Commands for the user to copy.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

namespace laggard {

/// The words, quoted where a shell needs it.
[[nodiscard]] inline std::string shell_command(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_.,:/+=").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    const std::string quote = !word.empty() && std::ranges::all_of(word, is_plain) ? "" : "'";
    line += (line.empty() ? "" : " ") + quote;
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += quote;
  }
  return line;
}

}  // namespace laggard
