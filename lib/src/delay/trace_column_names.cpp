#include "delay/trace_column_names.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/text.hpp"

namespace laggard {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

// Each vocabulary is a space-separated list of words.
constexpr std::string_view latency_words = "latency latencies delay duration rtt runtime took";
constexpr std::string_view time_words = "time t elapsed clock";
constexpr std::string_view stamp_words =
    "timestamp stamp ts date datetime unix utc epoch start started begin end ended finished "
    "created sent received arrival at";
constexpr std::string_view id_words =
    "id uuid index idx round request req row seq sequence no nr num number iteration iter step "
    "trial run sample worker";

struct UnitNames {
  std::string_view names;
  Duration length;
};
constexpr auto units = std::to_array<UnitNames>({
    {"ns nsec nanos nanosecond nanoseconds", 1ns},
    {"us µs μs usec micros microsecond microseconds", 1us},
    {"ms msec msecs millis millisecond milliseconds", 1ms},
    {"s sec secs second seconds", 1s},
    {"min mins minute minutes", 1min},
    {"h hr hrs hour hours", 1h},
});

bool is_among(std::string_view word, std::string_view vocabulary) {
  return std::ranges::count(split(vocabulary, ' '), word) > 0;
}

bool any_among(const Words& words, std::string_view vocabulary) {
  return std::ranges::any_of(words, [&](const auto& word) { return is_among(word, vocabulary); });
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80; }

/// The runs of letters, in lower case.
Words words_of(std::string_view name) {
  Words words;
  char previous = ' ';
  for (const char c : name) {
    if (is_upper(c) || is_lower(c)) {
      const bool continues = is_upper(previous) || (is_lower(previous) && is_lower(c));
      if (!continues) words.emplace_back();
      words.back() += c;
    }
    previous = c;
  }
  for (std::string& word : words) word = lower_case(word);
  return words;
}

/// Finds the unit of time in a column name. Short words count only in certain positions, because
/// they have other meanings too, as in us_east, latency_min, worker_h, s1 and tokens_per_s.
std::optional<Duration> find_unit(std::string_view name, const Words& words) {
  const bool is_time = any_among(words, latency_words) || any_among(words, time_words);
  const std::string lower = lower_case(name);
  for (std::size_t i = words.size(); i-- > 0;) {
    const std::string& word = words[i];
    const auto unit = unit_named(word);
    if (!unit) continue;
    if ((i > 0 && words[i - 1] == "per") || (!is_time && lower.ends_with("/" + word))) break;
    const bool stands_apart = lower == word || lower.find("(" + word + ")") != std::string::npos ||
                              lower.find("[" + word + "]") != std::string::npos;
    const bool is_suffix = i > 0 && i + 1 == words.size();
    if (stands_apart || !is_among(word, "s us min h second")) return unit;
    if (is_suffix && is_among(word, "s us")) return unit;
  }
  return std::nullopt;
}

ColumnName::Kind find_kind(std::string_view name, const Words& words) {
  using enum ColumnName::Kind;
  if (words.empty()) return name == "#" ? label : unknown;
  if (any_among(words, latency_words)) return latency;
  if (any_among(words, stamp_words)) return label;
  if (any_among(words, time_words)) {
    return any_among(words, "response service wait compute per") ? latency : time;
  }
  // "worker" and "run" number the rows, but "worker 1" and "run_2" are columns of latencies.
  const bool is_numbered = name.back() >= '0' && name.back() <= '9';
  return is_among(words.back(), id_words) && !is_numbered ? label : unknown;
}

}  // namespace

ColumnName parse_column_name(std::string_view name) {
  const Words words = words_of(name);
  ColumnName parsed{.kind = find_kind(name, words), .unit = find_unit(name, words)};
  for (const std::string& word : words) parsed.stem += word;
  return parsed;
}

std::optional<Duration> unit_named(std::string_view word) {
  for (const UnitNames& unit : units) {
    if (is_among(lower_case(word), unit.names)) return unit.length;
  }
  return std::nullopt;
}

}  // namespace laggard
