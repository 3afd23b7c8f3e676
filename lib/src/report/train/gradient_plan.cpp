#include "report/train/gradient_plan.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "core/units.hpp"
#include "report/json.hpp"
#include "report/prose.hpp"
#include "report/shell.hpp"
#include "report/text_table.hpp"

namespace laggard {
namespace {

using Entry = IterationTimes::Entry;

std::string triple(const Entry& entry) {
  return fmt::format("({}, {}, {})", entry.d, entry.s, entry.m);
}

std::string conditions(const TrainSettings& settings, const IterationTimes& times) {
  return fmt::format("With {}, compute {} and comm {},\nthese times are {}.",
                     counted(settings.workers, "worker"), settings.compute, settings.comm,
                     times.rounds == 0
                         ? "found by quadrature"
                         : fmt::format("means of {} simulated iterations", times.rounds));
}

Json entry_json(const Entry& entry) {
  return {LAGGARD_VALUES(entry, d, s, m, expected_ms, se_ms, short_share)};
}

/// The table as grids with a row per m and a column per d, ten columns to a grid.
std::string grids(const IterationTimes& times, std::size_t workers, const TimeUnit& unit) {
  constexpr std::size_t columns = 10;
  const Entry* best = &times.best();
  std::string text;
  for (std::size_t first = 1; first <= workers; first += columns) {
    const std::size_t last = std::min(first + columns - 1, workers);
    TextTable grid{{"m \\ d"}};
    for (std::size_t d = first; d <= last; ++d) grid.header.push_back(fmt::format("{} ", d));
    for (std::size_t m = 1; m <= last; ++m) {
      grid.rows.emplace_back(grid.header.size()).front() = std::to_string(m);
    }
    for (const Entry& entry : times.table) {
      if (entry.d < first || entry.d > last) continue;
      grid.rows[entry.m - 1][1 + entry.d - first] =
          fmt::format("{:.4f}{}", entry.expected_ms / unit.ms,
                      &entry == best                     ? '*'
                      : shortfall(entry.short_share) > 0 ? '!'
                                                         : ' ');
    }
    text += to_text(grid) + '\n';
  }
  return text;
}

}  // namespace

bool concerns_iteration_time(const Setting& setting) {
  return (setting.has(Trait::stragglers | Trait::stop_rule) && !setting.has(Trait::link)) ||
         setting.is<&TrainSettings::workers, &TrainSettings::seed, &TrainSettings::max_memory>();
}

std::string gradient_plan_text(const TrainSettings& settings, const IterationTimes& times) {
  const Entry& best = times.best();
  const TimeUnit unit(best.expected_ms);
  const bool any_short = std::ranges::any_of(
      times.table, [](const Entry& entry) { return shortfall(entry.short_share) > 0; });
  const std::string key =
      any_short
          ? fmt::format("A code with ! waits for the deadline, {}, in over 1% of iterations.\n",
                        format_duration(settings.deadline))
          : "";
  std::vector<std::string> command{"laggard",    "train",
                                   "--scheme",   "ye-abbe",
                                   "--tolerate", std::to_string(best.s),
                                   "--split",    std::to_string(best.m)};
  std::ranges::move(changed_flags(settings, concerns_iteration_time), std::back_inserter(command));
  return fmt::format(
      "{}\nEach is the expected time of an iteration, in {}. A worker holds d subsets and sends "
      "1/m of a\ngradient. The master does without the slowest s = d - m workers.\n{}\n{}{}\n\n  "
      "{}\n",
      conditions(settings, times), unit.name, key, grids(times, settings.workers, unit),
      gradient_plan_finding(times), shell_command(command));
}

std::string gradient_plan_json(const TrainSettings& settings, const IterationTimes& times) {
  Json json = versioned({{"config", config_json(settings, concerns_iteration_time)},
                         {"method", times.rounds == 0 ? "quadrature" : "simulation"},
                         {"rounds", times.rounds == 0 ? Json() : Json(times.rounds)},
                         {"best", entry_json(times.best())},
                         {"best_tandon", entry_json(times.best_tandon())},
                         {"uncoded", entry_json(times.uncoded())}});
  for (const Entry& entry : times.table) json["table"].push_back(entry_json(entry));
  return dump(json, 2);
}

std::string gradient_plan_finding(const IterationTimes& times) {
  const Entry& best = times.best();
  std::string text =
      fmt::format("The code with the shortest expected iteration is (d, s, m) = {}, at {}",
                  triple(best), time_text(best.expected_ms));
  if (times.rounds > 0) text += fmt::format(" (standard error {})", time_text(best.se_ms));
  if (&best == &times.uncoded()) {
    text += ", which is no code at all";
  } else {
    text += fmt::format(". That is {} uncoded",
                        time_against(best.expected_ms, times.uncoded().expected_ms));
  }
  if (const Entry& tandon = times.best_tandon(); best.m > 1) {
    text += fmt::format(", and {} the best code with m = 1, which is {}",
                        time_against(best.expected_ms, tandon.expected_ms), triple(tandon));
  }
  if (best.short_share > 0) {
    text += fmt::format(". Even this code is short of replies at the deadline in {} of iterations",
                        percent_text(best.short_share));
  }
  return text + '.';
}

Figure gradient_plan_figure(const TrainSettings& settings, const IterationTimes& times) {
  const TimeUnit unit(times.best().expected_ms);
  HeatMap map{"load d", "split m", fmt::format("expected time ({})", unit.name)};
  for (const Entry& entry : times.table) {
    map.cells.push_back({static_cast<double>(entry.d), static_cast<double>(entry.m),
                         entry.expected_ms / unit.ms, fmt::format("tolerates s = {}", entry.s)});
  }
  return {"Expected time of an iteration",
          conditions(settings, times) +
              " A worker holds d subsets of the data, and sends 1/m of a gradient. The corner d = "
              "m = 1 is uncoded, and the row m = 1 is the code of Tandon et al.",
          std::move(map)};
}

}  // namespace laggard
