
#include "process.hpp"
#include "report/planning/scale_report.hpp"
#include "report/results_directory.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

constexpr auto default_directory = "laggard-scale";

/// The settings of `run` that stay as they are while others vary.
bool stays_fixed(const Setting& setting) {
  return find_setting<ScaleSettings>(setting.name) == nullptr &&
         !setting.has(Trait::price | Trait::overlap | Trait::named_workers) &&
         !setting.is<&RunSettings::hedge_after>();
}

ExitStatus scale(const Arguments& arguments) {
  const RunSettings base = arguments.apply_to(ScaleSettings::default_run(), stays_fixed);
  const ScaleSettings settings = complete(arguments.apply_to(ScaleSettings()), base, core_count());
  warn_of_ignored_flags(arguments, base);
  allow_threads(settings.threads.back());
  const ResultsDirectory directory(arguments.has("out") ? arguments.get("out") : default_directory);

  const ScaleResults results =
      measure_scale(base, settings, {core_count(), stop_on_interrupt(), show_progress});

  const std::string json = results_json(results);
  directory.write(json, results_csv(results));
  print(arguments.has("json") ? json : scale_text(results) + directory.pointer());
  for (const std::string& warning : results.warnings) warn(warning);
  return ExitStatus::done;
}

}  // namespace

Command scale_command() {
  std::vector<Flag> flags = setting_flags(ScaleSettings());
  for (auto setting : RunSettings::table()) {
    if (!stays_fixed(setting)) continue;
    if (setting.is<&RunSettings::rounds>())
      setting.help = "The number of rounds in each measurement";
    flags.push_back(setting_flag(setting, setting.get(ScaleSettings::default_run())));
  }
  flags.emplace_back(out_flag()).help += std::string(" [") + default_directory + "]";
  flags.push_back(json_flag());
  return {.name = "scale",
          .summary = "Measure speed-up, overheads and the best task size on this machine",
          .examples = R"(  laggard scale
  laggard scale --workload xsinx --points 4096 --threads 1,2,4 --search bisect
  laggard scale --delay exp:200us --link-latency 1ms --workers 2,4,8,16 --clock virtual)",
          .flags = std::move(flags),
          .run = scale};
}

}  // namespace laggard::cli
