#include "io/cell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "core/text.hpp"

namespace laggard {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

struct Lookalike {
  std::string_view text;
  std::string_view ascii;
};
constexpr auto lookalikes = std::to_array<Lookalike>({
    {"\u2212", "-"},  // minus sign
    {"\u2013", "-"},  // en dash
    {"\u2019", "'"},  // the Swiss thousands separator
    {"\u00a0", " "},  // no-break space
    {"\u2009", " "},  // thin space
    {"\u202f", " "},  // narrow no-break space
    {"\u200b", ""},   // zero-width space
    {"\ufeff", ""},   // a byte-order mark left by concatenating files
});

std::string to_ascii(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    const auto* lookalike = std::ranges::find_if(
        lookalikes, [&](const Lookalike& entry) { return text.starts_with(entry.text); });
    if (lookalike != lookalikes.end()) {
      ascii += lookalike->ascii;
      text.remove_prefix(lookalike->text.size());
    } else if (text.size() >= 3 && text.starts_with("\xef\xbc")) {
      // The full-width forms that start at U+FF01 are in the same order as ASCII from '!'.
      ascii += static_cast<char>((text[2] & 0x3f) + ' ');
      text.remove_prefix(3);
    } else {
      ascii += text.front();
      text.remove_prefix(1);
    }
  }
  return std::string(trim(ascii));
}

/// Removes the thousands separators from an integer. Returns nothing unless they separate groups of
/// three digits.
std::optional<std::string> remove_thousands_separators(std::string_view whole, DecimalMark mark) {
  const std::size_t first = whole.find_first_not_of(digits);
  if (first == std::string_view::npos) return std::string(whole);
  const char separator = whole[first];
  const std::string_view separators = mark == DecimalMark::point ? ", '" : ". '";
  if (separators.find(separator) == std::string_view::npos || first == 0 || first > 3 ||
      whole.front() == '0' || (whole.size() - first) % 4 != 0) {
    return std::nullopt;
  }
  std::string joined(whole.substr(0, first));
  for (std::size_t i = first; i < whole.size(); i += 4) {
    const std::string_view group = whole.substr(i + 1, 3);
    if (whole[i] != separator || !std::ranges::all_of(group, is_digit)) return std::nullopt;
    joined += group;
  }
  return joined;
}

std::optional<double> parse_magnitude(std::string_view text, DecimalMark mark) {
  if (lower_case(text) == "inf") return parse_plain(text);
  const std::size_t end =
      std::min({text.find(static_cast<char>(mark)), text.find_first_of("eE"), text.size()});
  auto plain = remove_thousands_separators(text.substr(0, end), mark);
  if (!plain) return std::nullopt;
  std::string rest(text.substr(end));
  if (rest.starts_with(',')) {
    rest.front() = '.';
  } else if (!rest.starts_with('.') && plain->size() != end && !rest.empty()) {
    return std::nullopt;  // nobody groups the digits before an exponent: 1.234e5 is not 1234e5
  }
  return parse_plain(*plain + rest);
}

/// The cell without the signs before it that are neither ASCII nor letters, such as € or a dash.
std::string_view skip_symbols(std::string_view cell) {
  while (!cell.empty() && !is_ascii(cell.front())) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(cell.data());
    std::size_t size = 0;
    UChar32 character = 0;
    U8_NEXT(bytes, size, cell.size(), character);
    if (u_isalpha(character) != 0) break;
    cell.remove_prefix(size);
  }
  return cell;
}

}  // namespace

std::optional<double> parse_cell(std::string_view cell, DecimalMark mark) {
  if (mark == DecimalMark::point || cell.find('.') == std::string_view::npos) {
    if (const auto value = parse_plain(cell)) return value;
  }
  const std::string ascii =
      std::ranges::all_of(cell, is_ascii) ? std::string(cell) : to_ascii(cell);
  std::string_view text = ascii;
  double sign = -1;
  if (text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
  } else if (text.starts_with('-')) {
    text.remove_prefix(1);
  } else if (text.ends_with('-')) {
    text.remove_suffix(1);
  } else {
    sign = 1;
    if (text.starts_with('+')) text.remove_prefix(1);
  }
  const auto magnitude = parse_magnitude(text, mark);
  if (!magnitude) return std::nullopt;
  return sign * *magnitude;
}

std::optional<double> parse_cell(std::string_view cell) {
  const auto value = parse_cell(cell, DecimalMark::point);
  return value ? value : parse_cell(cell, DecimalMark::comma);
}

std::optional<double> parse_boolean(std::string_view cell) {
  const std::string lower = lower_case(cell);
  if (lower != "true" && lower != "false") return std::nullopt;
  return lower == "true" ? 1 : 0;
}

bool is_missing(std::string_view cell) {
  constexpr auto markers = std::to_array<std::string_view>(
      {"", "?", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none"});
  if (cell.size() > 4 || (!cell.empty() && is_digit(cell.back()))) return false;
  return std::ranges::count(markers, lower_case(cell)) > 0;
}

bool is_error_value(std::string_view cell) {
  if (!cell.starts_with('#') || cell.size() < 4) return false;
  if (cell.find_first_not_of('#') == std::string_view::npos)
    return true;  // spreadsheets show #### when a column is too narrow for its number
  return cell.find_first_of("abcdefghijklmnopqrstuvwxyz ") == std::string_view::npos &&
         (cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A");
}

bool looks_like_value(std::string_view cell) {
  if (is_missing(cell)) return false;
  if (parse_cell(cell) || is_error_value(cell)) return true;
  const std::string_view rest = skip_symbols(cell);
  const std::size_t first = rest.find_first_not_of("+-.,([$~<>=' ");
  return first != std::string_view::npos && is_digit(rest[first]);
}

bool may_hide_number(std::string_view cell) {
  if (looks_like_value(cell)) return true;
  const std::size_t first = cell.find_first_of(digits);
  if (first == std::string_view::npos) return false;
  const std::string_view before = cell.substr(0, first);
  const std::string_view rest = cell.substr(first);
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  if (std::ranges::none_of(before, is_letter)) return parse_cell(rest).has_value();
  // "worker 1" and "v1.5" are names, but "USD 1.50" and "R$1,50" are amounts.
  return !is_letter(before.back()) && before.back() != '_' &&
         rest.find_first_of(".,") != std::string_view::npos && parse_cell(rest);
}

Quantity split_unit(std::string_view cell) {
  const std::size_t end = cell.find_last_of(digits) + 1;
  std::string_view unit = trim(cell.substr(end));
  if (unit.starts_with("\u00a0")) unit.remove_prefix(2);
  const bool is_word = std::ranges::all_of(
      lower_case(unit), [](char c) { return (c >= 'a' && c <= 'z') || !is_ascii(c); });
  if (end == 0 || !is_word || parse_cell(cell)) return {cell, {}};
  return {cell.substr(0, end), unit};
}

std::string excerpt(std::string_view cell) {
  std::size_t size = std::min<std::size_t>(cell.size(), 40);
  while (size < cell.size() && (cell[size] & 0xc0) == 0x80) ++size;  // end on a whole character
  std::string text(cell.substr(0, size));
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return "'" + text + (size < cell.size() ? "...'" : "'");
}

}  // namespace laggard
