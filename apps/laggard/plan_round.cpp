#include <algorithm>
#include <iterator>
#include <optional>

#include "core/require.hpp"
#include "process.hpp"
#include "report/planning/round_plan.hpp"
#include "report/results_directory.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

Goal goal_of(const Arguments& arguments) {
  Goal goal = arguments.apply_to(Goal());
  if (arguments.has("workload")) return goal;
  const auto check_absent = [&](const Setting& setting) {
    require(!arguments.has(setting.name), "--{} depends on the function f; name it with --workload",
            setting.name);
  };
  for (const Setting& setting : Goal::table()) {
    if (setting.is<&Goal::target_mse, &Goal::target_agreement>()) check_absent(setting);
  }
  for (const Setting& setting : RunSettings::table()) {
    if (setting.has(Trait::data) || setting.is<&RunSettings::degree>()) check_absent(setting);
  }
  if (!goal.target_answered) goal.target_answered = 0.99;
  return goal;
}

ExitStatus plan_round(const Arguments& arguments) {
  RunSettings base;
  // Exact schemes perform the same for any `f`, so without one the plan uses the cheapest.
  base.workload = "xsinx";
  base = arguments.apply_to(base);
  const Goal goal = goal_of(arguments);
  std::optional<ResultsDirectory> out;
  if (arguments.has("out")) out.emplace(arguments.get("out"));

  check(base, max_workers);
  const RoundChoice choice = search_rounds(base, goal, supervise(base.threads));
  if (out) out->write(results_json(choice), results_csv(choice));
  if (arguments.has("json")) {
    print(round_plan_json(choice));
  } else {
    print(plan_text(choice, !out) + '\n' +
          (out ? out->pointer()
               : "Add --out DIR for a report that shows what other targets would cost.\n"));
  }
  for (const std::string& warning : choice.warnings) warn(warning);
  return ExitStatus::done;
}

}  // namespace

Command plan_round_command() {
  RunSettings shown;
  shown.workload.clear();
  std::vector<Flag> flags = setting_flags(Goal());
  std::ranges::move(setting_flags(shown, concerns_round_search), std::back_inserter(flags));
  flags.push_back(out_flag());
  flags.push_back(json_flag());
  return {
      .name = "round",
      .summary = "Find the cheapest scheme, workers and stop rule that meet a goal",
      .examples =
          R"(  laggard plan round --workload lenet5 --points 20 --delay pareto:5ms,1.5 --drop 0.1 \
                     --target-mse 0.3 --target-p99 20ms --out plan
  laggard plan round --workload lenet5 --target-agreement 0.95 --budget 150ms
  laggard plan round --workload lenet5 --target-agreement 0.9 --budget 125%
  laggard plan round --delay trace:latencies.csv --target-p99 5s)",
      .flags = std::move(flags),
      .run = plan_round};
}

}  // namespace laggard::cli
