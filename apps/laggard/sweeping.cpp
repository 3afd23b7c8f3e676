#include "sweeping.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "core/require.hpp"
#include "experiment/sweep.hpp"
#include "io/output_file.hpp"
#include "process.hpp"
#include "report/html.hpp"
#include "report/results_files.hpp"
#include "report/run_report.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

namespace fs = std::filesystem;

/// From --threads, or else the most that a cell asks for.
std::optional<std::size_t> wanted_threads(const Scenario& scenario, const Arguments& arguments) {
  RunSettings settings;
  for (const Cell& cell : make_cells(scenario)) {
    settings.threads = std::max(settings.threads, cell.candidates.front().threads);
  }
  if (arguments.has("threads")) find_setting("threads")->set(settings, arguments.get("threads"));
  check(settings);
  return settings.threads;
}

/// Refuses now what would otherwise fail after the whole sweep.
void prepare(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  require(!error, "cannot make the directory '{}': {}", directory.string(), error.message());
  for (const char* name : {"results.json", "results.csv", "report.html"}) {
    const OutputFile probe(directory / name);
  }
}

void write_files(const Results& results, const std::string& json, const fs::path& directory) {
  for (std::size_t id = 0; !results.scenario.record.empty() && id < results.cells.size(); ++id) {
    OutputFile file(cell_file(directory, results.scenario.record, id));
    write_records(file, results.cells[id].rounds, results.cells[id].settings.clock);
    file.commit();
  }
  write_file(directory / "results.json", json);
  write_file(directory / "results.csv", results_csv(results));
  write_file(directory / "report.html", report_html(json));
}

std::string summary(const Results& results, const fs::path& directory) {
  std::string text;
  for (const Finding& finding : results.findings) {
    text += (finding.where.empty() ? "" : finding.where + ":\n") + finding.text + "\n\n";
  }
  return text + fmt::format("The report is {}, with results.csv and results.json beside it.\n",
                            (directory / "report.html").string());
}

void print_warnings(const Results& results) {
  for (const std::string& warning : results.warnings) warn(warning);
  const auto has_warning = [](const CellResult& cell) { return !cell.warnings.empty(); };
  const auto first = std::ranges::find_if(results.cells, has_warning);
  if (first == results.cells.end()) return;
  warn(fmt::format("the report lists warnings for {} of the {} cells; the first: {}",
                   std::ranges::count_if(results.cells, has_warning), results.cells.size(),
                   first->warnings.front()));
}

}  // namespace

std::vector<Flag> sweep_flags() {
  std::vector<Flag> flags{{"out", "DIR", "Where results.csv, results.json and report.html go"},
                          {"json", "", "Print results.json instead of a summary"},
                          {"threads", "T", "Cells to run at once; by default one a core"}};
  for (const Setting& setting : all_settings()) {
    if (setting.name == "threads") continue;
    flags.push_back({std::string(setting.name), std::string(setting.placeholder), setting.help,
                     "Flags of run, each of which replaces the scenario's key"});
  }
  return flags;
}

ExitStatus run_sweep(Scenario scenario, const Arguments& arguments) {
  require(!arguments.get("out").empty(), "--out must name a directory for the results");
  const fs::path directory = arguments.get("out");
  for (const Setting& setting : all_settings()) {
    if (arguments.has(setting.name) && setting.name != "threads") {
      override_key(scenario, setting, arguments.get(setting.name));
    }
  }
  const std::size_t threads = allow_threads(wanted_threads(scenario, arguments));

  std::optional<Progress> progress(std::in_place);
  Sweep sweep(std::move(scenario),
              {directory, threads, stop_on_interrupt(),
               [&](std::string_view stage, double share) { progress->show(stage, share); }});
  prepare(directory);
  log(fmt::format("{} cells on {} threads", sweep.cell_count(), threads));
  const std::optional<Results> results = sweep.run();
  progress.reset();

  if (sweep.resumed_runs() > 0)
    note(fmt::format("resumed with {} finished runs", sweep.resumed_runs()));
  if (!results) {
    warn("interrupted; the same command resumes from the cells that are finished");
    return ExitStatus::interrupted;
  }
  const std::string json = results_json(*results);
  write_files(*results, json, directory);
  sweep.remove_checkpoints();
  print(arguments.has("json") ? json : summary(*results, directory));
  print_warnings(*results);
  return ExitStatus::done;
}

}  // namespace laggard::cli
