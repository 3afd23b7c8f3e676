#include <algorithm>

#include <fmt/ranges.h>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "core/setting_rows.hpp"
#include "delay/shifted_exponential.hpp"
#include "experiment/planning/scale.hpp"
#include "experiment/run/run_plan.hpp"

namespace laggard {

using Counts = std::vector<std::size_t>;

constexpr auto value_names(ScaleSettings::Search) { return std::array{"grid", "bisect"}; }

template <>
struct Spelling<Counts> {
  static Counts read(std::string_view text) {
    Counts counts;
    for (const std::string_view one : split(text, ',')) {
      check_count("each", counts.emplace_back(parse_count(one)));
    }
    return counts;
  }
  static SettingValue show(const Counts& counts) {
    return Spelling<std::string>::show(fmt::format("{}", fmt::join(counts, ",")));
  }
};

namespace {

/// A geometric sequence from 1 with ratio `factor`, plus `last`. It is not sorted.
Counts geometric(double factor, std::size_t last) {
  Counts counts{last};
  for (double count = 1; count < static_cast<double>(last); count *= factor) {
    counts.push_back(static_cast<std::size_t>(std::lround(count)));
  }
  return counts;
}

void sort_once_each(Counts& counts) {
  std::ranges::sort(counts);
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
}

}  // namespace

SettingTable<ScaleSettings> ScaleSettings::table() {
  using S = ScaleSettings;
  static const SettingRows<S> rows{
      "What to vary",
      row<&S::threads>("threads", "A,B", "Pool threads; by default 1 to twice the cores"),
      row<&S::workers>("workers", "A,B",
                       "Workers; by default 1 to 4 times the cores, or with a delay to 32"),
      row<&S::grain>("grain", "A,B", "Inputs a task; by default 1 to all of them"),
      row<&S::search>("search", "KIND", "Try every grain on the grid, or bisect"),
  };
  return rows;
}

RunSettings ScaleSettings::default_run() {
  RunSettings run;
  run.scheme = "uncoded";
  run.points = 256;
  run.balance = Balance::Rule::dynamic;
  run.delay = "const:0";
  run.deadline = std::chrono::minutes(1);
  run.rounds = 20;
  run.clock = Clock::wall;
  return run;
}

bool has_delay(const RunSettings& settings) {
  static_cast<void>(parse_delay(settings.delay, settings.trace_options()));
  const auto known = as_shifted_exponential(settings.delay);
  return !known || known->shift + known->mean > Duration::zero();
}

ScaleSettings complete(ScaleSettings s, const RunSettings& base, std::size_t cores) {
  check(base);
  require(takes<&SchemeOptions::grain>(base),
          "{} hands out its own tasks, so it has no grain to scale", base.scheme);
  const bool delayed = has_delay(base);
  require(delayed || base.clock == Clock::wall,
          "computing takes no time on the virtual clock, so it needs a --delay");

  if (s.threads.empty()) {
    s.threads = geometric(2, cores);
    s.threads.push_back(2 * cores);
  }
  if (s.workers.empty()) s.workers = geometric(2, delayed ? 32 : 4 * cores);
  if (s.grain.empty()) {
    s.grain = geometric(s.search == ScaleSettings::Search::grid ? 2 : std::sqrt(2), base.points);
  }
  // Speed-ups are relative to a count of 1, so always measure that.
  s.threads.push_back(1);
  s.workers.push_back(1);
  for (Counts* counts : {&s.threads, &s.workers, &s.grain}) sort_once_each(*counts);

  RunSettings largest = base;
  largest.threads = s.threads.back();
  check(largest);
  return s;
}

}  // namespace laggard
