#include "delay/trace_columns.hpp"

#include <algorithm>
#include <map>

#include "core/require.hpp"
#include "core/text.hpp"
#include "delay/trace_column_names.hpp"
#include "io/column_lookup.hpp"

namespace laggard {
namespace {

using Kind = ColumnName::Kind;

/// The fewest sorted values that suggest time stamps. Eight random latencies are sorted only once
/// in 40,320 times.
constexpr std::size_t fewest_to_show_trend = 8;

enum class Role {
  latency,
  /// The column could hold latencies, but also ids or time stamps.
  doubtful,
  other,
};

/// Unix time stamps, in any unit, are large and differ from each other by a small fraction.
bool are_epoch_times(std::span<const double> numbers) {
  if (numbers.empty()) return false;
  const auto [least, most] = std::ranges::minmax(numbers);
  return least >= 1e9 && most - least < 0.01 * least;
}

/// Whether a column says something else about a request than its times.
bool is_detail(const ColumnName& name) {
  return name.kind == Kind::status || name.kind == Kind::amount;
}

/// `has_sibling`: whether another column's name differs from this one's only in its numbers.
Role role_of(const TraceColumn& column, const ColumnName& name, bool has_sibling, bool is_alone) {
  const std::vector<double>& numbers = column.numbers;
  if (column.is_label || name.kind == Kind::label || is_detail(name)) return Role::other;
  if (numbers.empty()) {
    // A column without numbers is either a worker that never replied, or something else, such as an
    // empty column for remarks.
    const bool is_worker = has_sibling || name.unit || name.stem.empty() || is_alone;
    return is_worker && !column.has_text ? Role::latency : Role::other;
  }
  if (name.kind == Kind::time && !name.unit && has_sibling && are_epoch_times(numbers))
    return Role::other;  // t0 and t1
  if (name.kind == Kind::latency || has_sibling) return Role::latency;
  if (are_epoch_times(numbers) && name.unit != std::chrono::nanoseconds(1)) return Role::other;
  if (is_alone) return Role::latency;
  if (name.kind == Kind::time) return Role::doubtful;
  if (counts_up(numbers) && !name.unit) {
    return column.position == 1 && numbers.front() <= 1 ? Role::other : Role::doubtful;
  }
  return is_increasing(numbers, fewest_to_show_trend) ? Role::doubtful : Role::latency;
}

/// Whether two columns could both be workers, which have similar names. For example, "latency_ms"
/// and "tokens" measure different things.
bool are_alike(const ColumnName& a, const ColumnName& b) {
  return a.kind == b.kind && a.unit.has_value() == b.unit.has_value();
}

/// Whether two columns hold the same kind of numbers. A status or a size is an integer, even where
/// the latency beside it has decimals.
bool have_like_numbers(const TraceColumn& a, const TraceColumn& b) {
  const auto counts_beside = [](const TraceColumn& one, const TraceColumn& other) {
    return one.integers == one.numbers.size() && one.integers >= fewest_to_show_trend &&
           2 * other.integers < other.numbers.size();
  };
  return are_http_statuses(a.numbers) == are_http_statuses(b.numbers) && !counts_beside(a, b) &&
         !counts_beside(b, a);
}

/// The start and the stop, if there is exactly one of each.
std::optional<LatencySource> find_interval(std::span<const TraceColumn> columns,
                                           std::span<const ColumnName> names) {
  std::vector<std::size_t> starts;
  std::vector<std::size_t> stops;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (columns[j].is_label || (columns[j].numbers.empty() && !columns[j].has_dates)) continue;
    if (names[j].edge == ColumnName::Edge::start) starts.push_back(j);
    if (names[j].edge == ColumnName::Edge::stop) stops.push_back(j);
  }
  if (starts.size() != 1 || stops.size() != 1) return std::nullopt;
  // Beside a plain "started", "completed_ms" says how long it took.
  if (names[stops.front()].unit && !names[starts.front()].unit) return std::nullopt;
  return LatencySource{stops.front(), starts.front()};
}

}  // namespace

std::vector<LatencySource> find_latencies(std::span<const TraceColumn> columns,
                                          std::string_view file) {
  std::vector<ColumnName> names;
  std::map<std::string, std::size_t> stem_counts;
  for (const TraceColumn& column : columns) {
    names.push_back(parse_column_name(column.name));
    if (!column.name.empty()) ++stem_counts[names.back().stem];
  }

  std::vector<Role> roles;
  std::vector<std::size_t> chosen;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    roles.push_back(
        role_of(columns[j], names[j], stem_counts[names[j].stem] > 1, columns.size() == 1));
    if (roles.back() != Role::other) chosen.push_back(j);
  }
  // If there is a latency column, then an increasing column called "time" holds time stamps.
  if (std::ranges::count(roles, Role::latency) > 0) {
    std::erase_if(chosen, [&](std::size_t j) {
      return roles[j] == Role::doubtful && names[j].kind == Kind::time &&
             is_increasing(columns[j].numbers, 2);
    });
  }

  if (const auto interval = find_interval(columns, names)) {
    std::erase_if(chosen, [&](std::size_t j) { return names[j].edge != ColumnName::Edge::none; });
    if (chosen.empty()) return {*interval};
    const std::size_t rival = chosen.front();
    const bool are_workers = stem_counts[names[rival].stem] > 1;
    require(are_workers || (chosen.size() == 1 && names[rival].is_whole_time),
            "{}: the latency could be column {} or a difference; say which with --trace-column, as "
            "in --trace-column '{}-{}'",
            file, quote_column(columns[rival]), columns[interval->col].name,
            columns[*interval->start].name);
  }

  if (chosen.size() == 1 && roles[chosen.front()] == Role::doubtful) {
    const std::size_t j = chosen.front();
    if (names[j].kind != Kind::time || is_increasing(columns[j].numbers, fewest_to_show_trend))
      chosen.clear();
  }
  if (chosen.size() == 1 && columns.size() > 1 && !names[chosen.front()].is_time() &&
      are_http_statuses(columns[chosen.front()].numbers)) {
    chosen.clear();
  }
  require(!chosen.empty(),
          "{} seems to hold only ids, time stamps, statuses, sizes and text; name its latencies "
          "with --trace-column, as NAME or as STOP-START: it has {}",
          file, list_columns(std::vector<Table::Column>(columns.begin(), columns.end())));

  // A row with a status or a size is one request, so its times are not those of several workers.
  bool is_request_log = false;
  for (std::size_t j = 0; j < columns.size(); ++j)
    is_request_log |= is_detail(names[j]) && !columns[j].numbers.empty();

  const std::size_t first = chosen.front();
  std::vector<LatencySource> sources;
  for (const std::size_t j : chosen) {
    const bool is_numbered = !columns[j].name.empty() && names[j].stem == names[first].stem;
    const bool fits =
        roles[j] == Role::latency && are_alike(names[j], names[first]) &&
        (is_numbered || j == first ||
         (!is_request_log && (names[j].unit || have_like_numbers(columns[j], columns[first]))));
    if (!fits && chosen.size() > 1) {
      refuse(
          "{}: columns {} and {} do not look like two workers; if each row is one request, and not "
          "a bin or a percentile, pick the latencies with --trace-column, or keep only the "
          "workers' columns and name them w0, w1 and so on",
          file, quote_column(columns[first]), quote_column(columns[j == first ? chosen[1] : j]));
    }
    sources.push_back({j});
  }
  return sources;
}

}  // namespace laggard
