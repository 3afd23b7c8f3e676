#include <utility>

#include "embedded/extra_work.hpp"
#include "experiment/sweep/sweep.hpp"
#include "process.hpp"
#include "report/case_tables.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

ExitStatus showcase_tables(const Arguments& arguments) {
  Scenario scenario = parse_scenario(embedded::extra_work(), "extra-work");
  override_key(scenario, *scenario.find("workers"), "25");
  // That is a quarter more work on average, and here a stronger rival than a hedge with a cap.
  override_key(scenario, *scenario.find("hedge_after"), "p75");
  if (arguments.has("seed")) override_key(scenario, *scenario.find("seed"), arguments.get("seed"));

  const auto results =
      Sweep(std::move(scenario), {{}, allow_threads({}), stop_on_interrupt(), show_progress}).run();
  if (!results) throw Stopped();

  print(case_tables(*results));
  print("\nFor charts from no extra work to twice the work: laggard reproduce extra-work\n");
  return ExitStatus::done;
}

}  // namespace

Command showcase_command() {
  return {.name = "showcase",
          .summary = "Show what a quarter more work buys, for three kinds of function",
          .examples = "  laggard showcase",
          .flags = setting_flags(RunSettings(),
                                 [](const Setting& one) { return one.is<&RunSettings::seed>(); }),
          .run = showcase_tables};
}

}  // namespace laggard::cli
