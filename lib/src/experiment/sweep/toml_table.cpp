#include "experiment/sweep/toml_table.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/require.hpp"

namespace laggard {
namespace {

constexpr std::size_t max_toml_depth = 64;

/// The position of the last quote of the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const std::string_view fence = text.substr(start, text.substr(start, 3) == triple ? 3 : 1);
  std::size_t i = start + fence.size();
  while (i < text.size() && !text.substr(i).starts_with(fence)) {
    i += quote == '"' && text[i] == '\\' ? 2 : 1;
  }
  // The content of a multi-line string may end in quotes of its own.
  return fence.size() == 1 ? i : std::min(text.find_first_not_of(quote, i), text.size()) - 1;
}

/// toml++ limits the depth of brackets but not of dotted keys, and overflows the stack on a.a.a...
/// So this counts both, before it sees the text.
void check_depth(std::string_view text, std::string_view file) {
  std::vector<std::size_t> open_brackets{0};  // the depth just inside each
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' || c == '\'') {
      i = end_of_string(text, i);
    } else if (c == '#') {
      i = std::min(text.find('\n', i), text.size()) - 1;
    } else if (c == '.') {
      ++depth;
    } else if (c == '[' || c == '{') {
      open_brackets.push_back(++depth);
    } else if (c == ']' || c == '}') {
      if (open_brackets.size() > 1) open_brackets.pop_back();
    } else if (c == ',' || c == '\n') {
      depth = open_brackets.back();
    }
    if (depth > max_toml_depth) {
      refuse("{}, line {}: keys, tables and arrays are nested more than {} deep", file,
             1 + std::ranges::count(text.substr(0, i), '\n'), max_toml_depth);
    }
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, std::string_view file) {
  check_depth(text, file);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    refuse("{}, line {}: this is not TOML: {}", file, error.source().begin.line,
           error.description());
  }
}

TomlEntries in_file_order(const toml::table& table) {
  TomlEntries entries;
  for (const auto& [name, node] : table) entries.emplace_back(name.str(), &node);
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

std::string inline_toml(const toml::node& node) {
  std::vector<std::string> parts;
  if (const auto* table = node.as_table()) {
    for (const auto& [name, value] : in_file_order(*table)) {
      parts.push_back(fmt::format("{} = {}", name, inline_toml(*value)));
    }
    return fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }
  if (const auto* array = node.as_array()) {
    for (const toml::node& element : *array) parts.push_back(inline_toml(element));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  // toml++ would write 0.1 as 0.10000000000000001.
  if (const auto* real = node.as_floating_point()) {
    const std::string number = fmt::format("{}", real->get());
    return number.find_first_not_of("-0123456789") == std::string::npos ? number + ".0" : number;
  }
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return text.str();
}

}  // namespace laggard
