
#include "command.hpp"
#include "process.hpp"
#include "report/stream/stream_report.hpp"
#include "result_files.hpp"

namespace laggard::cli {
namespace {

ExitStatus serve_stream(const Arguments& arguments) {
  StreamSettings settings = arguments.apply_to(StreamSettings());
  check(settings, settings.workers);
  settings.threads = allow_threads(settings.threads);
  PlanMaker maker;
  const StreamPlan plan = make_stream_plan(settings, maker);
  warn_of_ignored_flags(arguments, settings);
  for (const std::string& sentence : plan.group.workload.source.notes) note(sentence);

  ResultFiles files(arguments, settings);
  Matrix outputs;
  if (files.output) {
    const std::size_t width = plan.group.workload.output_width;
    check_memory("this stream with its outputs",
                 plan.memory_bytes() + bytes_of(plan.all_requests(), width * sizeof(double)),
                 settings.max_memory);
    outputs = Matrix(plan.all_requests(), width, std::nan(""));
  }
  if (files.record) files.record->write(request_record_header);

  const auto watch = [&](const Answer& answer, const RequestScore& score) {
    if (files.output) std::ranges::copy(answer.output, outputs.row(score.request).begin());
    if (files.record && score.request >= settings.warmup)
      files.record->write(request_record(answer, score));
    if (const auto& failure = answer.failure) {
      log(fmt::format("request {}: worker {} failed: {}", score.request, failure->worker,
                      failure->message));
    }
    if (score.request % 64 == 0) {
      show_progress("streaming",
                    static_cast<double>(score.request) / static_cast<double>(plan.all_requests()));
    }
  };
  const StreamFigures figures = run_stream(plan, {stop_on_interrupt(), watch});

  const std::vector<std::string> warnings = stream_warnings(plan, figures);
  print(arguments.has("json") ? stream_json(plan, figures, warnings) : stream_text(plan, figures));
  for (const std::string& warning : warnings) warn(warning);
  if (files.record) files.record->commit();
  if (figures.requests.value < static_cast<double>(*plan.settings.requests)) {
    warn(fmt::format("interrupted after {} of {}{}", figures.requests.value,
                     counted(*plan.settings.requests, "request"),
                     files.output ? ", so " + arguments.get("output") + " was not written" : ""));
    return ExitStatus::interrupted;
  }
  if (files.output) {
    write_array(*files.output, outputs);
    files.output->commit();
  }
  return ExitStatus::done;
}

}  // namespace

Command stream_command() {
  std::vector<Flag> flags = setting_flags(StreamSettings());
  flags.push_back({"output", "FILE",
                   "Write the outputs, in the order of the requests, as NPY, CSV or TSV",
                   "Results"});
  flags.push_back({"record", "FILE", "Write a CSV file with one row per request", "Results"});
  flags.push_back(json_flag());
  return {
      .name = "stream",
      .summary = "Send single requests at a rate, and measure their latency under load",
      .examples =
          R"(  laggard stream --workers 8 --delay pareto:5ms,2 --rate 400 --hedge-after p95 --hedge-budget 0.1
  laggard stream --workload matvec --scheme mds --points 4 --workers 16 --rate 1000
  laggard stream --delay trace:latencies.csv --arrivals trace:arrivals.csv --record requests.csv)",
      .flags = std::move(flags),
      .run = serve_stream};
}

}  // namespace laggard::cli
