#include <optional>

#include "experiment/run/outputs.hpp"
#include "experiment/run/plan_maker.hpp"
#include "process.hpp"
#include "report/run/run_report.hpp"
#include "result_files.hpp"
#include "run_execution.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  const RunPlan plan = PlanMaker().make(arguments.apply_to(RunSettings()));
  warn_of_ignored_flags(arguments, plan.settings);

  ResultFiles files(arguments, plan.settings);
  std::optional<Outputs> outputs;
  if (files.output) outputs.emplace(plan, *files.output);

  const std::vector<Run> runs = execute(
      {plan},
      [&](const Outcome& outcome) {
        if (outputs) outputs->add(outcome);
        if (files.trace) files.trace->add(outcome);
      },
      arguments.has("live"));
  const ExitStatus status =
      conclude(runs, arguments.has("json") ? run_json(runs[0]) : runs_table(runs));

  if (files.trace) files.trace->commit();
  if (files.record) {
    write_records(*files.record, runs[0].scores(), plan.settings.clock);
    files.record->commit();
  }
  if (status == ExitStatus::interrupted) {
    // Partial outputs must not replace the complete outputs of an earlier run.
    if (outputs) warn(arguments.get("output") + " was not written");
    files.output.reset();
    exit_interrupted();
  }
  if (outputs) outputs->commit();
  return status;
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags = setting_flags(RunSettings());
  flags.push_back({"output", "FILE",
                   "Write the decoded outputs, in the order of the inputs, as NPY, CSV or TSV",
                   "Results"});
  flags.push_back({"record", "FILE", "Write a CSV file with one row per round", "Results"});
  flags.push_back(trace_out_flag());
  flags.push_back({"live", "",
                   "Draw each round's timeline and error in the terminal during the run",
                   "Results"});
  flags.push_back(json_flag());
  return {
      .name = "run",
      .summary = "Run rounds of one scheme, and measure latency and error",
      .examples =
          R"(  laggard run --workload lenet5 --scheme letcc --points 20 --workers 100 --rounds 200 \
              --delay pareto:5ms,1.5 --drop 0.1 --deadline 20ms --clock wall --json
  laggard run --workload xsinx --input x.csv --output y.csv --wait-for 80
  laggard run --delay trace:latencies.csv --deadline 2s --record rounds.csv)",
      .flags = std::move(flags),
      .run = run};
}

}  // namespace laggard::cli
