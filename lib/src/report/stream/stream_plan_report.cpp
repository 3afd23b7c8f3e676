#include "report/stream/stream_plan_report.hpp"

#include <algorithm>

#include "core/units.hpp"
#include "report/prose.hpp"
#include "report/shell.hpp"
#include "report/stream/stream_report.hpp"
#include "report/study_json.hpp"
#include "report/text_table.hpp"

namespace laggard {
namespace {

/// The flags that give the `wanted` settings. The scheme and the workers are always among them.
std::vector<std::string> stream_flags(const StreamSettings& settings, const SettingFilter& wanted) {
  return changed_flags<&StreamSettings::scheme, &StreamSettings::workers>(
      settings,
      [&](const Setting& one) { return wanted(one) && !one.is<&StreamSettings::threads>(); });
}

/// Whether it says how to serve, and not what is simulated.
bool is_part_of_choice(const Setting& setting) {
  using S = StreamSettings;
  return setting.has(Trait::scheme_option) || setting.is<&S::deadline, &S::dispatch>();
}

std::string stream_command(const StreamCandidate& one) {
  return "laggard stream " + shell_command(stream_flags(one.plan.settings, any_setting));
}

std::string variant_name(const StreamCandidate& one) {
  const StreamSettings& s = one.plan.settings;
  if (s.hedge_budget) return fmt::format("{} at {}", s.scheme, s.hedge_after);
  return s.points > 1 ? fmt::format("{}, groups of {}", s.scheme, s.points) : s.scheme;
}

std::string stream_verdict(const StreamChoice& choice) {
  const Goal& goal = choice.goal;
  std::string wanted =
      fmt::format("a p99 of {} at {:.6g} requests a second, with {:.6g}% answered{}",
                  time_text(to_ms(*goal.target_p99)), *choice.base.rate,
                  100 * *goal.target_answered, goal.bounds_error() ? "" : " exactly");
  if (goal.target_agreement)
    wanted += fmt::format(" and an agreement of {}", *goal.target_agreement);
  if (goal.target_mse) wanted += fmt::format(" and an mse of {}", *goal.target_mse);
  if (goal.most_work()) wanted += fmt::format(", on at most {} calls a request", *goal.most_work());

  const StreamCandidate& pick = choice.pick();
  const std::string workers = counted(pick.plan.settings.workers, "worker");
  if (!pick.meets) {
    return fmt::format(
        "Nothing on up to {} gives {}. The nearest is {}. Relax the goal, or if the "
        "workers are busy, raise --max-workers.",
        workers, wanted, variant_name(pick));
  }
  const std::string text =
      fmt::format("For {}, use {} on {}.", wanted, variant_name(pick), workers);
  const StreamCandidate& plain =
      *std::ranges::find(choice.candidates, Approach::uncoded,
                         [](auto& one) { return description_of(one.plan.settings).approach; });
  if (&plain == &pick) return text + " Redundancy saves no worker here.";
  return text +
         fmt::format(plain.meets
                         ? fmt::runtime(" With no redundancy, it takes {} workers.")
                         : fmt::runtime(" With no redundancy, even {} workers miss the goal."),
                     plain.plan.settings.workers);
}

TextTable candidates_table(const StreamChoice& choice) {
  const bool classifies = choice.pick().plan.group.workload.classifier;
  TextTable table{{"scheme", "workers", "goal", "p50", "p99", "answered",
                   classifies ? "agreement" : "mse", "calls a request", "workers busy"}};
  for (const StreamCandidate& one : choice.candidates) {
    const StreamFigures& f = one.figures;
    const bool is_too_costly =
        f.work_per_input.value > choice.goal.most_work().value_or(HUGE_VAL) * work_rounding;
    table.rows.push_back(
        {variant_name(one), std::to_string(one.plan.settings.workers),
         one.meets       ? "met"
         : is_too_costly ? "over budget"
                         : "missed",
         time_text(f.latency_p50_ms.value), time_text(f.latency_p99_ms.value),
         percent_text(f.answered_share.value),
         classifies ? percent_text(f.agreement.value) : fmt::format("{:.3g}", f.mse.value),
         fmt::format("{:.2f}", f.work_per_input.value), percent_text(f.utilisation.value)});
  }
  return table;
}

Json stream_choice_json(const StreamChoice& choice) {
  Json config = config_json(choice.base, concerns_stream_search);
  config.update(config_json(choice.goal, concerns_stream_search));
  Json candidates;
  for (const StreamCandidate& one : choice.candidates) {
    Json json{{"scheme", one.plan.settings.scheme},
              {"workers", one.plan.settings.workers},
              {"confirmed", one.meets},
              {"args", stream_flags(one.plan.settings, is_part_of_choice)},
              {"command", stream_command(one)}};
    json.update(stream_object(one.plan, one.figures, {}));
    json.erase("warnings");
    candidates.push_back(std::move(json));
  }
  const bool met = choice.pick().meets;
  return {{"config", config},
          {"met", met},
          {"best", met ? candidates.front() : Json()},
          {"nearest", met ? Json() : candidates.front()},
          {"candidates", candidates},
          {"warnings", choice.warnings}};
}

}  // namespace

std::string plan_text(const StreamChoice& choice) {
  return fmt::format("{}\n\n{}\nTo simulate it again:\n{}\n", stream_verdict(choice),
                     to_text(candidates_table(choice)), stream_command(choice.pick()));
}

std::string stream_plan_json(const StreamChoice& choice) {
  return dump(versioned(stream_choice_json(choice)), 2);
}

std::string results_json(const StreamChoice& choice) {
  const Section section{
      "The fewest workers for each scheme",
      "",
      {{"Each scheme at its best",
        "These ran on the virtual clock, with requests that the search did not see. A scheme that "
        "misses the "
        "goal is shown on the most workers that were tried.",
        candidates_table(choice)},
       {"To simulate the choice again", "", Listing{stream_command(choice.pick())}}}};
  return study_json(
      "plan-stream",
      {"A plan for a stream", "", {stream_verdict(choice)}, choice.warnings, {section}},
      stream_choice_json(choice));
}

std::string results_csv(const StreamChoice& choice) {
  return CsvRow::file_of(choice.candidates, [&](CsvRow& row, const StreamCandidate& one) {
    row.add("confirmed", one.meets ? "true" : "false");
    add_stream_columns(row, one.plan, one.figures);
  });
}

}  // namespace laggard
