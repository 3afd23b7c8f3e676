#include <algorithm>
#include <cmath>
#include <optional>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "io/array_writer.hpp"
#include "io/output_file.hpp"
#include "report/run_report.hpp"
#include "running.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

Matrix blank_outputs(const RunPlan& plan) {
  const std::size_t rows = plan.inputs_before(plan.rounds());
  const std::size_t cols = plan.workload.output_width;
  check_memory("this run with its outputs",
               plan.memory_bytes() + sizeof(double) * static_cast<double>(rows * cols),
               plan.settings.max_memory);
  return {rows, cols, std::nan("")};
}

ExitStatus run(const Arguments& arguments) {
  const RunPlan plan = RunPlan::make(arguments.apply_to({}));
  warn_of_ignored_flags(arguments, plan.settings);

  // Both are opened now, so that a bad path does not cost a whole run.
  check_distinct_files(arguments, {"output", "record"}, {"input", "labels", "weights"});
  std::optional<OutputFile> output_file;
  std::optional<OutputFile> record_file;
  Matrix outputs;
  if (arguments.has("output")) {
    check_array_path(arguments.get("output"));
    outputs = blank_outputs(plan);
    output_file.emplace(arguments.get("output"));
  }
  if (arguments.has("record")) record_file.emplace(arguments.get("record"));

  const std::vector<Run> runs = execute({plan}, [&](const Outcome& outcome) {
    if (!output_file) return;
    std::ranges::copy(outcome.outputs.values(),
                      outputs.row(plan.inputs_before(outcome.round)).begin());
  });
  print(arguments.has("json") ? run_json(runs.front()) : runs_table(runs));
  const ExitStatus status = conclude(runs);

  if (record_file) {
    write_records(*record_file, runs.front());
    record_file->commit();
  }
  // Half of the outputs must not replace an earlier run's whole.
  if (output_file && status == ExitStatus::done) {
    write_array(*output_file, outputs);
    output_file->commit();
  } else if (output_file) {
    warn(arguments.get("output") + " was not written");
  }
  return status;
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags = setting_flags({}, [](const Setting&) { return true; });
  flags.push_back(
      {"output", "FILE", "The decoded outputs, in input order: NPY, CSV or TSV", "Results"});
  flags.push_back({"record", "FILE", "A CSV with a row for each round", "Results"});
  flags.push_back({"json", "", "Print one JSON object instead of a table", "Results"});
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
