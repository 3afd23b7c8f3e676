#include "report/planning/round_plan.hpp"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "report/prose.hpp"
#include "report/shell.hpp"
#include "report/text_table.hpp"

namespace laggard {
namespace {

std::string percent(double share) { return fmt::format("{:.4g}%", 100 * share); }

std::string cost_text(const RunSettings& settings, double cost) {
  return settings.has_money() ? fmt::format("{:.3g} an answer", cost)
                              : time_text(cost) + " of worker time a round";
}

std::string work_text(double work_per_input) { return percent(work_per_input) + " work"; }

std::string goal_text(const RoundChoice& choice) {
  const Goal& goal = choice.goal;
  std::vector<std::string> parts;
  if (goal.target_mse) parts.push_back(fmt::format("mse at most {}", *goal.target_mse));
  if (goal.target_agreement) parts.push_back(percent(*goal.target_agreement) + " agreement");
  if (goal.target_answered) {
    parts.push_back(percent(*goal.target_answered) +
                    (goal.bounds_error() ? " answered" : " answered exactly"));
  }
  if (goal.target_p99) parts.push_back("p99 within " + time_text(to_ms(*goal.target_p99)));
  if (const std::optional<double> work = goal.most_work()) {
    parts.push_back("at most " + work_text(*work));
  } else if (goal.budget) {
    parts.push_back("at most " + cost_text(choice.base, goal.most_cost()));
  }
  return list_choices({parts.begin(), parts.end()}, "and");
}

struct NamedCell {
  std::string name;
  std::string text;
};

/// The table cells for a candidate: the figures relevant to the goal, and its flags.
std::vector<NamedCell> cells_of(const Candidate& one, const Goal& goal) {
  const auto figure = [&](std::string_view name) { return metric(name)(one.rounds); };
  std::vector<NamedCell> cells;
  if (goal.target_mse) cells.push_back({"mse", fmt::format("{:.3g}", figure("mse"))});
  if (goal.target_agreement) cells.push_back({"agreement", percent(figure("agreement"))});
  cells.push_back({"answered", percent(figure(goal.answered_metric()))});
  cells.push_back({"p50", time_text(one.latency_ms("latency_p50_ms"))});
  cells.push_back({"p99", time_text(one.latency_ms("latency_p99_ms"))});
  cells.push_back({"work", percent(figure("work_per_input"))});
  cells.push_back({"worker time", time_text(figure("worker_ms_mean"))});
  if (one.settings.has_money()) cells.push_back({"an answer", fmt::format("{:.3g}", one.cost)});
  cells.push_back({"--scheme", chosen_flags(one)});
  return cells;
}

/// `header` names the first two columns: the approach, and the `remark`.
template <class Remark>
TextTable table_of(const std::vector<Candidate>& candidates, const Goal& goal,
                   std::vector<std::string> header, const Remark& remark) {
  TextTable table{std::move(header)};
  for (const Candidate& one : candidates) {
    std::vector<std::string> row{std::string(name_of(one.approach)), remark(one)};
    for (const NamedCell& cell : cells_of(one, goal)) {
      if (table.rows.empty()) table.header.push_back(cell.name);
      row.push_back(cell.text);
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::string verdict(const RoundChoice& choice) {
  const Candidate& pick = choice.pick();
  std::string cost = cost_text(pick.settings, pick.cost);
  if (choice.goal.most_work())
    cost = work_text(metric("work_per_input")(pick.rounds)) + ", " + cost;
  const std::string what = fmt::format("{} on {}, at {} and a p99 of {}", pick.settings.scheme,
                                       counted(pick.settings.workers, "worker"), cost,
                                       time_text(pick.latency_ms("latency_p99_ms")));
  if (choice.met()) {
    return fmt::format("The {} way to meet the goal is {}.",
                       choice.by_speed() ? "fastest" : "cheapest", what);
  }
  const char* obstacle = "its answers fall short. Allow more time, or raise --max-workers";
  if (choice.out_of_time) {
    obstacle = "no reply comes in time for the target p99, less what is kept for coding and timers";
  } else if (pick.is_close()) {
    obstacle = "it is so close to the limit that some seeds would miss";
  } else if (!pick.budget.holds()) {
    obstacle = "it is over the budget";
  }
  return fmt::format(
      "Nothing meets the goal with up to {}.\nThe nearest is {}.\nThe obstacle is that {}.",
      counted(*choice.goal.max_workers, "worker"), what, obstacle);
}

/// A sentence that compares the best hedge with the best code. Empty if neither meets the goal.
std::string hedge_against_code(const RoundChoice& choice) {
  const auto best = [&](Approach approach) -> const Candidate* {
    const auto found = std::ranges::find(choice.leaders, approach, &Candidate::approach);
    return found != choice.leaders.end() && choice.meets(*found) ? &*found : nullptr;
  };
  const Candidate* hedge = best(Approach::hedge);
  const Candidate* code = best(Approach::code);
  if (hedge == nullptr && code == nullptr) return "";
  if (hedge == nullptr) return "No hedge meets it reliably.";
  if (code == nullptr) return "No code meets it reliably.";
  return fmt::format("The best code, {}, has {:.2f} times the {} of the best hedge.",
                     code->settings.scheme,
                     code->objective(choice.goal) / hedge->objective(choice.goal),
                     choice.by_speed() ? "p99" : "cost");
}

}  // namespace

std::vector<std::string> run_flags(const Candidate& candidate) {
  return changed_flags<&RunSettings::workload, &RunSettings::points, &RunSettings::scheme,
                       &RunSettings::workers, &RunSettings::hedge_after, &RunSettings::deadline>(
      candidate.settings, [](const Setting& setting) {
        return !setting.is<&RunSettings::seed, &RunSettings::threads>();
      });
}

std::string run_line(const Candidate& candidate) {
  return "laggard run " + shell_command(run_flags(candidate));
}

std::string chosen_flags(const Candidate& candidate) {
  const auto is_chosen = [](const Setting& setting) {
    return !concerns_round_search(setting) &&
           !setting.is<&RunSettings::scheme, &RunSettings::rounds>();
  };
  return candidate.settings.scheme + ' ' +
         shell_command(changed_flags<&RunSettings::workers, &RunSettings::hedge_after,
                                     &RunSettings::deadline>(candidate.settings, is_chosen));
}

std::string round_plan_question(const RoundChoice& choice) {
  return fmt::format(
      "The goal is {}.\nThe job is {} on {} a round, with {}.", goal_text(choice),
      choice.base.workload, counted(choice.base.points, "input"),
      shell_command(changed_flags<&RunSettings::delay>(choice.base, having(Trait::stragglers))));
}

std::vector<std::string> round_plan_findings(const RoundChoice& choice) {
  std::vector<std::string> findings{verdict(choice), hedge_against_code(choice)};
  std::erase(findings, "");
  findings.push_back(fmt::format(
      "The search tried {}. Its pick was {} on {} fresh rounds\nof the "
      "virtual clock, and allows {} for coding.",
      counted(choice.tried, "configuration"), choice.met() ? "confirmed" : "measured again",
      choice.pick().rounds.size(), time_text(to_ms(choice.pick().coding.total()))));
  return findings;
}

TextTable leaders_table(const RoundChoice& choice) {
  return table_of(choice.leaders, choice.goal, {"best", "goal"}, [&](const Candidate& leader) {
    if (choice.meets(leader)) return "met";
    return leader.is_close() && !choice.out_of_time ? "too close" : "missed";
  });
}

TextTable frontier_table(const RoundChoice& choice) {
  return table_of(choice.frontier, choice.goal, {"frontier", "rounds"},
                  [](const Candidate& point) { return std::to_string(point.rounds.size()); });
}

std::string plan_text(const RoundChoice& choice, bool with_frontier) {
  const bool shown = with_frontier && !choice.frontier.empty();
  return fmt::format("{}\n\n{}{}\n{}\n\n  {}\n", round_plan_question(choice),
                     shown ? to_text(frontier_table(choice)) + '\n' : "",
                     to_text(leaders_table(choice)), fmt::join(round_plan_findings(choice), "\n"),
                     run_line(choice.pick()));
}

}  // namespace laggard
