#include <optional>

#include <fmt/format.h>

#include "command.hpp"
#include "core/text.hpp"
#include "experiment/train/train_warnings.hpp"
#include "process.hpp"
#include "report/train/train_report.hpp"
#include "result_files.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

Training train_with_progress(const TrainPlan& plan, std::optional<ChromeTrace>& trace) {
  const auto watch = [&](const Outcome& outcome, const Iteration& i) {
    if (trace) trace->add(outcome);
    log(fmt::format("iteration {}: {}, {:.3f} ms, {}", i.iteration,
                    counted(outcome.arrived.size(), "reply"), i.latency_ms,
                    i.exact > 0 ? "exact" : "not exact"));
    show_progress("training", i.iteration / static_cast<double>(plan.settings.iterations));
  };
  return train(plan, {stop_on_interrupt(), watch});
}

ExitStatus train_model(const Arguments& arguments) {
  TrainSettings settings = arguments.apply_to(TrainSettings());
  check(settings, settings.workers);
  // The defaults must not make a tiny cluster infeasible.
  if (!arguments.has("split") && settings.tolerate + settings.split > settings.workers)
    settings.split = 1;
  if (!arguments.has("tolerate") && settings.split >= settings.workers) settings.tolerate = 0;
  settings.threads = allow_threads(settings.threads);

  auto [output, record, trace] = ResultFiles(arguments, settings);
  const TrainPlan plan(settings);
  warn_of_ignored_flags(arguments, settings);
  for (const std::string& sentence : plan.logistic->data().notes) note(sentence);
  std::vector<std::string> warnings = plan_warnings(plan);
  for (const std::string& warning : warnings) warn(warning);

  const Training training = train_with_progress(plan, trace);
  const bool interrupted = !training.diverged && training.iterations.size() < settings.iterations;
  const std::vector<std::string> later = run_warnings(plan, training.iterations);
  warnings.insert(warnings.end(), later.begin(), later.end());
  const TrainedRun trained{plan, training.iterations, warnings};
  print(arguments.has("json") ? train_json(trained, interrupted) : train_text(trained));
  for (const std::string& warning : later) warn(warning);

  if (trace) trace->commit();
  if (record) {
    record->write(train_records(trained));
    record->commit();
  }
  if (interrupted || training.diverged) {
    warn(fmt::format("{} after {} of {}{}", interrupted ? "interrupted" : "the weights overflowed",
                     training.iterations.size(), counted(settings.iterations, "iteration"),
                     output ? ", so " + arguments.get("output") + " was not written" : ""));
    return interrupted ? ExitStatus::interrupted : ExitStatus::failed;
  }
  if (output) {
    plan.logistic->write_weights(*output, training.weights);
    output->commit();
  }
  return ExitStatus::done;
}

}  // namespace

Command train_command() {
  std::vector<Flag> flags = setting_flags(TrainSettings());
  flags.push_back({"output", "FILE",
                   "Write the trained weights, with the bias last, as NPY, CSV or TSV", "Results"});
  flags.push_back({"record", "FILE", "Write a CSV file with one row per iteration", "Results"});
  flags.push_back(trace_out_flag());
  flags.push_back(json_flag());
  return {.name = "train",
          .summary = "Train a logistic regression, with a gradient code against stragglers",
          .examples = R"(  laggard train
  laggard train --scheme ye-abbe --workers 64 --tolerate 8 --split 4 --check
  laggard train --input images.idx.gz --labels labels.idx.gz --classes 0,6 --clock wall
  laggard train --input access.csv --label-column ACTION --categorical all --output w.csv)",
          .flags = std::move(flags),
          .run = train_model};
}

}  // namespace laggard::cli
