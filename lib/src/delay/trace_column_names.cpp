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
constexpr std::string_view latency_words =
    "latency latencies delay delays duration durations rtt runtime took";
constexpr std::string_view time_words = "time times t elapsed clock";
constexpr std::string_view stamp_words =
    "timestamp stamp ts date datetime unix utc epoch start started begin end ended finished "
    "created sent received arrival at";
constexpr std::string_view id_words =
    "id uuid index idx round request req row seq sequence no nr num number iteration iter step "
    "trial run sample worker";
constexpr std::string_view status_words =
    "status statuses statuscode code codes rc returncode success succeeded ok error errors err "
    "failed";
constexpr std::string_view outcome_words =
    "result outcome state verdict reason exception failure fail passed successful timeout timed";
constexpr std::string_view whole_words = "total overall request req response timing timings in";
constexpr std::string_view amount_words =
    "bytes nbytes size sizes length len kb mb kib mib count retries attempts port pid threads vus";
constexpr std::string_view start_words = "start started starttime begin began sent submitted";
constexpr std::string_view stop_words =
    "stop stopped stoptime end ended endtime finish finished received completed done";
constexpr std::string_view statistic_words =
    "mean avg average median med min max minimum maximum std stdev stddev";
constexpr std::string_view rank_words = "percentile percentiles quantile quantiles cdf";
constexpr std::string_view weight_words =
    "count counts frequency freq weight probability percent percentage pct";
/// These weigh the rows only at the end of a name: "num_requests", but not "requests.latency".
constexpr std::string_view tally_words =
    "requests reqs samples hits calls occurrences observations fraction share cumulative pctl";
constexpr std::string_view usual_percentiles = "50 75 90 95 99 999 99.9";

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

ColumnName::Kind find_kind(std::string_view name, const Words& words, bool has_unit) {
  using enum ColumnName::Kind;
  if (words.empty()) return name == "#" ? label : unknown;
  // "error_latency" is a time, but "latency_count" is not.
  const bool is_time = any_among(words, latency_words) || any_among(words, time_words);
  const auto is_about = [&](std::string_view vocabulary) {
    return !has_unit &&
           (is_time ? is_among(words.back(), vocabulary) : any_among(words, vocabulary));
  };
  if (is_about(amount_words)) return amount;
  if (is_about(status_words)) return status;
  if (any_among(words, latency_words)) return latency;
  if (any_among(words, stamp_words)) return label;
  if (any_among(words, time_words)) {
    return any_among(words, "response service wait compute per") ? latency : time;
  }
  // "worker" and "run" number the rows, but "worker 1" and "run_2" are columns of latencies.
  const bool is_numbered = name.back() >= '0' && name.back() <= '9';
  return is_among(words.back(), id_words) && !is_numbered ? label : unknown;
}

ColumnName::Edge find_edge(const Words& words, ColumnName::Kind kind) {
  using enum ColumnName::Kind;
  // "time_to_finish" and "end_to_end" are durations.
  if (any_among(words, "to until")) return ColumnName::Edge::none;
  const bool starts = any_among(words, start_words);
  if (kind == latency || kind == amount || kind == status || starts == any_among(words, stop_words))
    return ColumnName::Edge::none;
  return starts ? ColumnName::Edge::start : ColumnName::Edge::stop;
}

/// Whether a name has a percentile in it, written like "p99", "99%" or "99th".
bool names_percentile(std::string_view name) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(split(usual_percentiles, ' '), [&](std::string_view number) {
    const std::size_t at = lower.find(number);
    if (at == std::string::npos) return false;
    const std::string_view after = std::string_view(lower).substr(at + number.size());
    const bool follows_p = at > 0 && lower[at - 1] == 'p' && (at == 1 || !is_lower(lower[at - 2]));
    return follows_p || after.starts_with('%') || after.starts_with("th");
  });
}

ColumnName::Summary find_summary(std::string_view name, const Words& words, bool is_in_minutes) {
  using enum ColumnName::Summary;
  if (names_percentile(name) || (any_among(words, statistic_words) && !is_in_minutes))
    return statistic;
  if (any_among(words, rank_words)) return rank;
  const bool is_tally = is_among(lower_case(name), "% n p q") ||
                        (!words.empty() && is_among(words.back(), tally_words));
  return is_tally || any_among(words, weight_words) ? weight : none;
}

bool names_whole_time(const Words& words) {
  return std::ranges::all_of(words, [](const std::string& word) {
    return is_among(word, latency_words) || is_among(word, time_words) ||
           is_among(word, whole_words) || unit_named(word);
  });
}

}  // namespace

ColumnName parse_column_name(std::string_view name) {
  const Words words = words_of(name);
  ColumnName parsed{.unit = find_unit(name, words)};
  parsed.kind = find_kind(name, words, parsed.unit.has_value());
  parsed.summary = find_summary(name, words, parsed.unit == 1min);
  parsed.edge = find_edge(words, parsed.kind);
  parsed.is_whole_time = parsed.is_time() && names_whole_time(words);
  parsed.may_hold_outcomes = any_among(words, outcome_words);
  for (const std::string& word : words) parsed.stem += word;
  return parsed;
}

std::optional<Duration> unit_named(std::string_view word) {
  for (const UnitNames& unit : units) {
    if (is_among(lower_case(word), unit.names)) return unit.length;
  }
  return std::nullopt;
}

std::string_view unit_symbol(Duration unit) {
  return split(std::ranges::find(units, unit, &UnitNames::length)->names, ' ').front();
}

}  // namespace laggard
