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

bool counts_up(std::span<const double> numbers) {
  if (numbers.size() < 2 || (numbers.size() == 2 && numbers.front() > 1)) return false;
  return std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) ==
         numbers.end();
}

/// Whether there are at least `fewest` numbers and they increase, as time stamps do. Ties are
/// allowed.
bool is_increasing(std::span<const double> numbers, std::size_t fewest) {
  return numbers.size() >= fewest && std::ranges::is_sorted(numbers) &&
         numbers.front() < numbers.back();
}

/// Unix time stamps, in any unit, are large and differ from each other by a small fraction.
bool are_epoch_times(std::span<const double> numbers) {
  if (numbers.empty()) return false;
  const auto [least, most] = std::ranges::minmax(numbers);
  return least >= 1e9 && most - least < 0.01 * least;
}

/// `has_sibling`: whether another column's name differs from this one's only in its numbers.
Role role_of(const TraceColumn& column, const ColumnName& name, bool has_sibling, bool is_alone) {
  const std::vector<double>& numbers = column.numbers;
  if (column.is_index || name.kind == Kind::label) return Role::other;
  if (numbers.empty()) {
    // A column without numbers is either a worker that never replied, or something else, such as an
    // empty column for remarks.
    const bool is_worker = has_sibling || name.unit || name.stem.empty() || is_alone;
    return is_worker && !column.has_text ? Role::latency : Role::other;
  }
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

}  // namespace

std::vector<std::size_t> latency_columns(std::span<const TraceColumn> columns,
                                         std::string_view choice, std::string_view file) {
  const std::vector<Table::Column> heads(columns.begin(), columns.end());
  if (!choice.empty()) return {find_column(heads, trim(choice), "--trace-column", file)};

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

  if (chosen.size() == 1 && roles[chosen.front()] == Role::doubtful) {
    const std::size_t j = chosen.front();
    if (names[j].kind != Kind::time || is_increasing(columns[j].numbers, fewest_to_show_trend))
      chosen.clear();
  }

  require(
      !chosen.empty(),
      "{} seems to hold only ids, time stamps and text; name its latencies with --trace-column: "
      "it has {}",
      file, list_columns(heads));
  for (const std::size_t j : chosen) {
    const bool fits = roles[j] == Role::latency && are_alike(names[j], names[chosen.front()]);
    if (!fits && chosen.size() > 1) {
      refuse(
          "{}: columns {} and {} do not look like two workers; pick the latencies with "
          "--trace-column, or delete the columns that are no worker's",
          file, quote_column(columns[chosen.front()]),
          quote_column(columns[j == chosen.front() ? chosen[1] : j]));
    }
  }
  return chosen;
}

}  // namespace laggard
