#include "command.hpp"
#include "report/train/gradient_plan.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

ExitStatus plan_gradient(const Arguments& arguments) {
  const TrainSettings settings = arguments.apply_to(TrainSettings());

  const IterationTimes times = iteration_times(settings, arguments.count("rounds"));
  print(arguments.has("json") ? gradient_plan_json(settings, times)
                              : gradient_plan_text(settings, times));
  return ExitStatus::done;
}

}  // namespace

Command plan_gradient_command() {
  std::vector<Flag> flags = setting_flags(TrainSettings(), concerns_iteration_time);
  flags.push_back({"rounds", "R",
                   "Simulate this many iterations, even if the expected time could be found by\n"
                   "numerical integration",
                   "Training"});
  flags.push_back(json_flag());
  return {
      .name = "gradient",
      .summary = "Find the gradient code with the shortest expected time per iteration",
      .examples =
          R"(  laggard plan gradient --workers 8 --compute shifted-exp:1.6s,1.25s --comm shifted-exp:6s,10s
  laggard plan gradient --workers 20 --compute const:2ms --comm trace:latencies.csv)",
      .flags = std::move(flags),
      .run = plan_gradient};
}

}  // namespace laggard::cli
