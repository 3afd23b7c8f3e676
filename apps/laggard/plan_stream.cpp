#include <algorithm>
#include <iterator>
#include <optional>

#include "core/require.hpp"
#include "process.hpp"
#include "report/results_directory.hpp"
#include "report/stream/stream_plan_report.hpp"

namespace laggard::cli {
namespace {

ExitStatus plan_stream(const Arguments& arguments) {
  StreamSettings base;
  // Exact schemes perform the same for any `f`, so without one the plan uses the cheapest.
  base.workload = "xsinx";
  base = arguments.apply_to(base);
  const Goal goal = arguments.apply_to(Goal());
  require(arguments.has("workload") || !goal.bounds_error(),
          "a target for the error depends on the function f; name it with --workload");
  check(base, max_workers);
  std::optional<ResultsDirectory> out;
  if (arguments.has("out")) out.emplace(arguments.get("out"));

  const StreamChoice choice = search_streams(base, goal, supervise(base.threads));
  if (out) out->write(results_json(choice), results_csv(choice));
  print(arguments.has("json") ? stream_plan_json(choice)
                              : plan_text(choice) + (out ? '\n' + out->pointer() : ""));
  for (const std::string& warning : choice.warnings) warn(warning);
  return ExitStatus::done;
}

}  // namespace

Command plan_stream_command() {
  StreamSettings shown;
  shown.workload.clear();
  std::vector<Flag> flags = setting_flags(Goal(), concerns_stream_search);
  std::ranges::move(setting_flags(shown, concerns_stream_search), std::back_inserter(flags));
  const auto reword = [&](std::string_view name, const char* help) {
    std::ranges::find(flags, name, &Flag::name)->help = help;
  };
  reword("target-p99", "The highest acceptable 99th percentile of latency");
  reword("budget", "The most work to allow, such as 125%; 100% is one call of f per request");
  reword("max-workers",
         "The most workers to try; by default 12 more than four times the number\n"
         "that the rate keeps busy");
  reword("rate", "Requests per second");
  reword("requests",
         "The number of requests in each simulation; by default 20,000, or more if\n"
         "there are many workers");
  flags.push_back(out_flag());
  flags.push_back(json_flag());
  return {
      .name = "stream",
      .summary = "Find the fewest workers, and the scheme, to serve requests fast enough",
      .examples = R"(  laggard plan stream --delay trace:latencies.csv --rate 200 --target-p99 80ms
  laggard plan stream --workload lenet5 --delay pareto:5ms,2 --rate 500 --target-p99 25ms \
                      --target-agreement 0.99 --budget 125%)",
      .flags = std::move(flags),
      .run = plan_stream};
}

}  // namespace laggard::cli
