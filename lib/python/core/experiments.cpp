#include <array>

#include "experiment/run/pilot.hpp"
#include "experiment/sweep/sweep.hpp"
#include "own_model.hpp"
#include "own_workload.hpp"
#include "remote.hpp"
#include "report/html.hpp"
#include "report/planning/round_plan.hpp"
#include "report/results_directory.hpp"
#include "report/results_files.hpp"
#include "report/stream/stream_plan_report.hpp"
#include "report/stream/stream_study.hpp"
#include "report/train/train_study.hpp"

namespace laggard::python {
namespace {

/// results.json, results.csv and report.html.
using Files = std::array<std::string, 3>;

Files files_of(const auto& results) {
  const std::string json = results_json(results);
  return {json, results_csv(results), report_html(json)};
}

void write_results(const std::string& directory, const std::string& json, const std::string& csv) {
  ResultsDirectory(directory).write(json, csv);
}

template <class SomeSweep>
Files files_of_sweep(Scenario scenario, SweepOptions options) {
  const std::filesystem::path directory = options.directory;
  SomeSweep grid(std::move(scenario), std::move(options));
  const auto results = grid.run();
  if (!results) throw Stopped();
  Files files = files_of(*results);
  if (directory.empty()) return files;
  write_results(directory, files[0], files[1]);
  grid.remove_checkpoints();
  return files;
}

Files sweep(const std::string& text, const OwnWorkload* workload, const OwnParts& schemes,
            std::size_t threads, const std::stop_source& stop, const std::string& directory,
            const std::string& fingerprint, const py::object& run_jobs) {
  Scenario scenario = parse_scenario(text, "sweep");
  auto& [runs, training, streams] = scenario.bases;
  add_own_parts(runs, schemes, workload);
  add_own_parts(streams, schemes, workload);
  SweepOptions options{directory, threads, stop.get_token()};
  options.fingerprint = fingerprint;
  if (!run_jobs.is_none()) options.delegate = delegate_to(run_jobs);

  const py::gil_scoped_release released;
  return scenario.command == Scenario::Command::stream
             ? files_of_sweep<StreamSweep>(std::move(scenario), std::move(options))
             : files_of_sweep<Sweep>(std::move(scenario), std::move(options));
}

Files sweep_training(const std::string& text, const std::string& caller, const py::object& trainee,
                     std::map<std::string, GradientCode> codes, const OwnParts& own,
                     std::size_t threads, const std::string& directory,
                     const std::string& fingerprint, const std::stop_source& stop) {
  Scenario scenario = parse_scenario(text, caller);
  auto& base = std::get<TrainSettings>(scenario.bases);
  base.own_delays = to_settings({}, own).own_delays;
  if (!trainee.is_none()) base.own_model = own_model(trainee);
  base.own_codes = std::move(codes);
  SweepOptions options{directory, threads, stop.get_token()};
  options.fingerprint = fingerprint;
  const py::gil_scoped_release released;
  return files_of_sweep<TrainSweep>(std::move(scenario), std::move(options));
}

template <class Settings, auto search>
std::pair<Files, std::string> plan(Keywords keywords, const OwnWorkload* workload,
                                   const OwnParts& own, std::size_t threads,
                                   const std::stop_source& stop) {
  Goal goal;
  for (const auto& setting : Goal::table()) {
    if (const auto given = keywords.extract(setting.key())) setting.set(goal, given.mapped());
  }
  const auto base = to_settings<Settings>(keywords, own, workload);
  const py::gil_scoped_release released;
  const auto choice = search(base, goal, {threads, stop.get_token()});
  return {files_of(choice), plan_text(choice)};
}

/// The scheme and options that `auto` settles on, with the measured cost of a second model.
Keywords pick(const Keywords& keywords, const OwnWorkload& workload, const OwnParts& own,
              const std::stop_source& stop) {
  const RunSettings asked = to_settings(keywords, own, &workload);
  const py::gil_scoped_release released;
  const RunSettings picked = settle_scheme(PlanMaker().make(asked), 1, stop.get_token()).settings;
  Keywords found;
  for (const auto& setting : RunSettings::table()) {
    if (setting.has(Trait::scheme | Trait::scheme_option) && !ignores(picked, setting)) {
      found[setting.key()] = to_text(setting.get(picked));
    }
  }
  return found;
}

std::vector<std::size_t> find_worst(const Keywords& keywords, const OwnWorkload* workload,
                                    const OwnParts& own, const std::stop_source& stop) {
  RunSettings asked = to_settings(keywords, own, workload);
  asked.worst = true;
  const py::gil_scoped_release released;
  return settle_scheme(PlanMaker().make(asked), 1, stop.get_token()).settings.lost_workers;
}

std::map<std::string, double> score_one(const Decoding& answer, const OwnWorkload& own) {
  const py::gil_scoped_release released;
  const Workload& workload = *own.workload();
  const Batch batch = workload.source.batch(0, 0, answer.status.size());
  const std::array rounds{
      score(Outcome{answer}, exact_outputs(workload, batch.inputs), batch, workload)};
  std::map<std::string, double> figures;
  for (const char* name : {"mse", "agreement", "approximate_agreement", "accuracy", "metric"})
    figures[name] = metric(name)(rounds);
  return figures;
}

}  // namespace

void bind_experiments(py::module_& module) {
  py::class_<OwnWorkload>(module, "Workload")
      .def(py::init<const py::object&, const std::vector<double>&, bool, const std::vector<int>&,
                    const py::object&, const OwnParts&>())
      .def("close", &OwnWorkload::close, WithoutGil());
  py::class_<JobRunner>(module, "JobRunner")
      .def(py::init([](const OwnWorkload* workload, const OwnParts& schemes) {
        return std::make_unique<JobRunner>(to_settings({}, schemes, workload));
      }))
      .def("run", run_job);
  module.def("write_results", write_results);
  module.def("sweep", sweep);
  module.def("plan", plan<RunSettings, search_rounds>);
  module.def("plan_stream", plan<StreamSettings, search_streams>);
  module.def("train", sweep_training);
  module.def("pick", pick);
  module.def("worst_stragglers", find_worst);
  module.def("score", score_one);
}

}  // namespace laggard::python
