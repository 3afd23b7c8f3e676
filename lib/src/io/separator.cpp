#include "io/separator.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"

namespace laggard {
namespace {

struct Line {
  std::size_t number;
  std::string text;
};
using Sample = std::vector<Line>;

/// Replaces each quoted cell by "0" or "x", so that the separators inside it do not count.
std::string mask_quotes(std::string_view line) {
  std::string masked;
  for (std::size_t open = line.find('"'); open != std::string_view::npos; open = line.find('"')) {
    const std::size_t close = line.find('"', open + 1);
    if (close == std::string_view::npos) break;
    masked += line.substr(0, open);
    masked += looks_like_value(line.substr(open + 1, close - open - 1)) ? '0' : 'x';
    line.remove_prefix(close + 1);
  }
  return masked += line;
}

/// The first lines that are neither blank nor comments.
Sample take_sample(std::string_view text) {
  constexpr std::size_t most_lines = 200;
  constexpr std::size_t most_of_a_line = 4096;
  Sample sample;
  for (std::size_t number = 1; !text.empty() && sample.size() < most_lines; ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (trim(line).empty() || line.starts_with("# ") || line.starts_with("```")) continue;
    sample.push_back({number, mask_quotes(line.substr(0, most_of_a_line))});
  }
  return sample;
}

/// Whether lines such as "12,5" are one column, which is how a German spreadsheet saves one.
bool is_column_of_decimal_commas(const Sample& sample, std::string_view name) {
  const auto first =
      std::ranges::find_if(sample, [](const Line& line) { return looks_like_value(line.text); });
  const bool has_heading = first != sample.begin();
  if (has_heading && std::prev(first)->text.find(',') != std::string_view::npos) return false;

  const Line* example = nullptr;
  bool unlike_two_columns = false;
  for (auto line = first; line != sample.end(); ++line) {
    const std::string_view text = split_unit(trim(line->text)).number;
    if (is_missing(text)) continue;
    if (!parse_cell(text, DecimalMark::comma) || text.starts_with(',') || text.ends_with(',')) {
      return false;
    }
    const std::size_t comma = text.find(',');
    if (comma != std::string_view::npos && example == nullptr) example = &*line;
    unlike_two_columns |=
        comma == std::string_view::npos || (text[comma + 1] == '0' && comma + 2 < text.size());
  }
  if (example == nullptr) return false;
  require(has_heading == unlike_two_columns,
          "{}, line {}: {} could be two cells or one number with a decimal comma; add a first line "
          "'sep=,' for the former or 'sep=;' for the latter",
          name, example->number, excerpt(example->text));
  return has_heading;
}

/// Whether the predicate holds for at least half of the lines. Half is enough, because titles and
/// notes may use other separators than the data.
template <class Predicate>
bool holds_for_half(const Sample& sample, const Predicate& holds) {
  const auto count = std::ranges::count_if(sample, holds, &Line::text);
  return count > 0 && 2 * count >= std::ssize(sample);
}

std::size_t count_numbers(const Sample& sample, char separator) {
  std::size_t count = 0;
  for (const Line& line : sample) {
    count += std::ranges::count_if(split(line.text, separator), [](std::string_view cell) {
      return parse_cell(split_unit(cell).number).has_value();
    });
  }
  return count;
}

/// "1 2" and "eu 12.5" are two cells, but "12.5 ms" is one.
bool has_value_after_blank(std::string line) {
  std::ranges::replace(line, '\t', ' ');
  const std::vector<std::string_view> words = split(trim(line), ' ');
  return !words.empty() && std::any_of(words.begin() + 1, words.end(), [](std::string_view word) {
    return looks_like_value(word) || (!word.empty() && is_missing(word));
  });
}

}  // namespace

std::optional<char> declared_separator(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.size() < 5 || lower_case(text.substr(0, 4)) != "sep=") return std::nullopt;
  return text[4];
}

char find_separator(std::string_view text, std::string_view name) {
  if (const auto declared = declared_separator(text)) return *declared;
  Sample sample = take_sample(text);
  if (is_column_of_decimal_commas(sample, name)) return no_separator;

  const auto lacks_digits = [](const Line& line) {
    return line.text.find_first_of("0123456789") == std::string_view::npos;
  };
  if (!std::ranges::all_of(sample, lacks_digits)) std::erase_if(sample, lacks_digits);

  std::optional<char> best;
  std::size_t most_numbers = 0;
  // The comma loses ties, since it also occurs inside numbers.
  for (const char candidate : {'\t', ';', '|', ','}) {
    if (!holds_for_half(sample, [&](std::string_view line) {
          return line.find(candidate) != std::string_view::npos;
        })) {
      continue;
    }
    if (const std::size_t numbers = count_numbers(sample, candidate);
        !best || numbers > most_numbers) {
      best = candidate;
      most_numbers = numbers;
    }
  }
  return best.value_or(holds_for_half(sample, has_value_after_blank) ? blank_separator
                                                                     : no_separator);
}

}  // namespace laggard
