#include "core/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/require.hpp"

namespace laggard {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Levenshtein's distance, a row of its table at a time.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  if (trim(text).empty()) return pieces;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find(separator, first), text.size());
    pieces.push_back(trim(text.substr(first, end - first)));
    first = end + 1;
  }
  return pieces;
}

std::pair<std::string_view, std::string_view> split_spec(std::string_view spec) {
  const std::size_t colon = std::min(spec.find(':'), spec.size());
  return {trim(spec.substr(0, colon)), spec.substr(std::min(colon + 1, spec.size()))};
}

double parse_number(std::string_view text) {
  const auto value = parse_whole_text<double>(text);
  require(value && std::isfinite(*value), "'{}' is not a finite number", text);
  return *value;
}

std::uint64_t parse_count(std::string_view text) {
  if (const auto count = parse_whole_text<std::uint64_t>(text)) return *count;
  const auto value = parse_whole_text<double>(text);
  require(value && *value >= 0 && *value == std::floor(*value),
          "'{}' is not a whole number from 0 up", text);
  require(*value <= 0x1p53, "'{}' is too large", text);
  return static_cast<std::uint64_t>(*value);
}

std::string list_choices(const std::vector<std::string_view>& choices,
                         std::string_view conjunction) {
  std::string list;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (i > 0) list += i + 1 == choices.size() ? fmt::format(" {} ", conjunction) : ", ";
    list += choices[i];
  }
  return list;
}

std::string list_some(const std::vector<std::string>& items) {
  constexpr std::size_t most = 12;
  if (items.size() <= most) return list_choices({items.begin(), items.end()}, "and");
  std::vector<std::string_view> shown(items.begin(), items.begin() + most - 1);
  const std::string rest = fmt::format("{} more", items.size() - shown.size());
  shown.emplace_back(rest);
  return list_choices(shown, "and");
}

std::string counted(std::size_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with('y')) return fmt::format("{} {}ies", count, noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}s", count, noun);
}

std::optional<std::string_view> likely_meant(std::string_view name,
                                             const std::vector<std::string_view>& choices) {
  const std::string lower = lower_case(name);
  const auto edits = [&](std::string_view choice) {
    const bool is_part = lower.size() >= 3 && choice.find(lower) != std::string_view::npos;
    return std::min(edit_distance(lower, lower_case(choice)), is_part ? 1 : SIZE_MAX);
  };
  const std::string_view nearest = std::ranges::min(choices, {}, edits);
  return edits(nearest) <= 2 ? std::optional(nearest) : std::nullopt;
}

void refuse_name(std::string_view kind, std::string_view name,
                 const std::vector<std::string_view>& choices) {
  refuse("unknown {} '{}'; choose {}", kind, name, list_choices(choices));
}

}  // namespace laggard
