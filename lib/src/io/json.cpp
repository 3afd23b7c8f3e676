#include "io/json.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/require.hpp"

namespace laggard {
namespace {

std::string_view skip_json_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

std::size_t line_at(const JsonText& json, std::size_t offset) {
  return json.line + std::ranges::count(json.text.substr(0, offset), '\n');
}

/// The length of the first list or object, or of all the text if that never closes. The parser has
/// no limits of its own, and its callback takes quadratic time on a list of objects.
std::size_t checked_length(const JsonText& json, std::string_view name) {
  std::vector<std::size_t> keys;  // of each list or object that is open
  bool in_string = false;
  for (std::size_t i = 0; i < json.text.size(); ++i) {
    const char c = json.text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      keys.push_back(0);
      if (keys.size() > max_json_depth) {
        refuse("{}, line {}: the JSON is nested more than {} levels deep", name, line_at(json, i),
               max_json_depth);
      }
    } else if (keys.empty()) {
      continue;
    } else if (c == ':' && ++keys.back() > max_json_keys) {
      refuse("{}, line {}: a JSON object has more than {} keys; save its values as a list", name,
             line_at(json, i), max_json_keys);
    } else if (c == ']' || c == '}') {
      keys.pop_back();
      if (keys.empty()) return i + 1;
    }
  }
  return json.text.size();
}

[[noreturn]] void refuse_malformed(const JsonText& json, std::size_t offset, std::string_view cause,
                                   std::string_view name) {
  // Python writes NaN and Infinity, which JSON does not have.
  const std::string_view rest = json.text.substr(std::min(offset, json.text.size()));
  if (rest.starts_with("NaN") || rest.starts_with("Infinity"))
    cause = "write null in place of NaN and Infinity";
  refuse("{}, line {}: the JSON is damaged or cut off: {}", name, line_at(json, offset), cause);
}

}  // namespace

bool is_json(std::string_view text) {
  text = skip_json_space(text);
  // The parser rejects a comment or a Markdown fence, but with a better message than that for CSV.
  if (text.starts_with("//") || text.starts_with("```"))
    text = skip_json_space(text.substr(std::min(text.find('\n'), text.size())));
  if (!text.starts_with('[')) return text.starts_with('{');
  text = skip_json_space(text.substr(1));
  return text.find_first_of("[]{\"-0123456789") == 0 || text.starts_with("null") ||
         text.starts_with("NaN");
}

std::vector<JsonText> split_json(std::string_view text, std::string_view name) {
  std::vector<JsonText> values;
  JsonText rest{text};
  const auto advance = [&](std::size_t size) {
    rest = {rest.text.substr(size), line_at(rest, size)};
  };
  while (!skip_json_space(rest.text).empty()) {
    advance(rest.text.size() - skip_json_space(rest.text).size());
    values.push_back({rest.text.substr(0, checked_length(rest, name)), rest.line});
    advance(values.back().text.size());
  }
  return values;
}

Json parse_json(const JsonText& json, std::string_view name) {
  // The parser rejects whatever follows the first value, without descending into it.
  static_cast<void>(checked_length(json, name));
  try {
    return Json::parse(json.text);
  } catch (const Json::parse_error& error) {
    std::string_view cause = error.what();  // "[kind] place: context - cause; last read: text"
    cause = cause.substr(0, cause.find("; last read"));
    refuse_malformed(json, error.byte - 1, cause.substr(cause.find("- ") + 2), name);
  } catch (const Json::out_of_range&) {
    refuse_malformed(json, 0, "a number is too large", name);
  }
}

}  // namespace laggard
