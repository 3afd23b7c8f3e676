#include "sweep_execution.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "experiment/sweep/sweep.hpp"
#include "io/output_file.hpp"
#include "process.hpp"
#include "report/results_directory.hpp"
#include "report/results_files.hpp"
#include "report/run/run_report.hpp"
#include "report/stream/stream_study.hpp"
#include "report/train/train_report.hpp"
#include "report/train/train_study.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

/// A flag for each setting of `run`, and then for those that only `train` or `stream` has.
std::vector<Flag> replacing_flags() {
  using enum Scenario::Command;
  std::vector<Flag> flags;
  for (const Scenario::Command command : {run, train, stream}) {
    const Scenario scenario{.command = command};
    for (const Setting* setting : scenario.settings()) {
      if (setting->is<&ClusterSettings::threads>() ||
          std::ranges::count(flags, setting->name, &Flag::name) > 0) {
        continue;
      }
      flags.push_back(setting_flag(*setting, {}));
      flags.back().group = command == run
                               ? "Flags of run, which override the scenario's keys"
                               : fmt::format("Flags of {}, which override the scenario's keys",
                                             name_of(scenario.command));
    }
  }
  return flags;
}

/// The value of --threads, or else the highest thread count that any cell asks for.
std::optional<std::size_t> wanted_threads(const Scenario& scenario, const Arguments& arguments) {
  const auto& setting = *find_setting<RunSettings>("threads");
  std::vector<std::string> values;
  for (const Case& one : scenario.cases) {
    const auto key = std::ranges::find(one.keys, scenario.find("threads"), &Key::setting);
    if (key != one.keys.end()) values.insert(values.end(), key->values.begin(), key->values.end());
  }
  if (arguments.has("threads")) values = {arguments.get("threads")};

  std::optional<std::size_t> most;
  for (const std::string& value : values) {
    RunSettings settings;
    setting.set(settings, value);
    check(settings);
    most = std::max(most, settings.threads);
  }
  return most;
}

void write_record(OutputFile& file, const CellResult& cell) {
  write_records(file, cell.rounds, cell.settings.clock);
}

void write_record(OutputFile& file, const TrainResults::Cell& cell) {
  file.write(train_records({cell.plan, cell.iterations, cell.warnings}));
}

std::string findings_text(const Results& results) {
  std::string text;
  for (const Finding& finding : results.findings) {
    text += (finding.where.empty() ? "" : finding.where + ":\n") + finding.text + "\n\n";
  }
  return text;
}

std::string findings_text(const Study& study) {
  std::string text;
  for (const std::string& finding : study.findings) text += finding + "\n\n";
  return text;
}
std::string findings_text(const TrainResults& all) { return findings_text(train_study(all)); }
std::string findings_text(const StreamResults& all) { return findings_text(stream_study(all)); }

template <class SomeResults>
void print_warnings(const SomeResults& results) {
  for (const std::string& warning : results.warnings) warn(warning);
  const auto has_warning = [](const auto& cell) { return !cell.warnings.empty(); };
  const auto first = std::ranges::find_if(results.cells, has_warning);
  if (first == results.cells.end()) return;
  warn(fmt::format("the report lists warnings for {} of {}; the first: {}",
                   std::ranges::count_if(results.cells, has_warning),
                   counted(results.cells.size(), "cell"), first->warnings.front()));
}

template <class SomeSweep>
ExitStatus carry_out(Scenario scenario, const Arguments& arguments) {
  const std::filesystem::path out = arguments.get("out");
  const std::size_t threads = allow_threads(wanted_threads(scenario, arguments));

  SomeSweep sweep(std::move(scenario), {out, threads, stop_on_interrupt(), show_progress});
  const ResultsDirectory directory(out);
  log(fmt::format("{} on {}", counted(sweep.cell_count(), "cell"),
                  counted(sweep.threads(), "thread")));
  const auto results = sweep.run();

  if (sweep.resumed_runs() > 0)
    note("resumed with " + counted(sweep.resumed_runs(), "finished run"));
  if (sweep.damaged_checkpoints() > 0) {
    warn(fmt::format("ignored {}, and did those runs again",
                     counted(sweep.damaged_checkpoints(), "damaged checkpoint")));
  }
  if (!results) {
    warn("interrupted; run the same command again to continue after the cells that are finished");
    return ExitStatus::interrupted;
  }
  if constexpr (!std::same_as<SomeSweep, StreamSweep>) {
    for (std::size_t id = 0; !results->scenario.record.empty() && id < results->cells.size();
         ++id) {
      OutputFile file(cell_file(out, results->scenario.record, id));
      write_record(file, results->cells[id]);
      file.commit();
    }
  }
  const std::string json = results_json(*results);
  directory.write(json, results_csv(*results));
  sweep.remove_checkpoints();
  print(arguments.has("json") ? json : findings_text(*results) + directory.pointer());
  print_warnings(*results);
  return ExitStatus::done;
}

}  // namespace

std::vector<Flag> sweep_flags() {
  std::vector<Flag> flags{
      out_flag(),
      {"json", "", "Print results.json instead of a summary", "Results"},
      {"threads", "T",
       "The number of cells (combinations of settings) to run at once; by default\n"
       "one per core"}};
  std::ranges::move(replacing_flags(), std::back_inserter(flags));
  return flags;
}

void apply_flags(Scenario& scenario, const Arguments& arguments) {
  for (const Flag& flag : replacing_flags()) {
    if (!arguments.mentions(flag.name)) continue;
    const Setting* setting = scenario.find(flag.name);
    require(setting != nullptr, "{} sweeps {}, which has no flag --{}", scenario.file,
            name_of(scenario.command), flag.name);
    override_key(scenario, *setting, arguments.get(flag.name));
  }
}

ExitStatus run_sweep(Scenario scenario, const Arguments& arguments) {
  require(!arguments.get("out").empty(), "--out must name a directory for the results");
  apply_flags(scenario, arguments);
  using enum Scenario::Command;
  if (scenario.command == train) return carry_out<TrainSweep>(std::move(scenario), arguments);
  if (scenario.command == stream) return carry_out<StreamSweep>(std::move(scenario), arguments);
  return carry_out<Sweep>(std::move(scenario), arguments);
}

}  // namespace laggard::cli
