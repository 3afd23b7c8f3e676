#include <array>
#include <optional>

#include "experiment/run/pilot.hpp"
#include "experiment/sweep/sweep.hpp"
#include "own_workload.hpp"
#include "report/html.hpp"
#include "report/planning/round_plan.hpp"
#include "report/results_files.hpp"

namespace laggard::python {
namespace {

/// results.json, results.csv and report.html. Nothing if it was stopped.
using Files = std::optional<std::array<std::string, 3>>;

RunSettings with_own_parts(RunSettings settings, const OwnWorkload* workload,
                           const OwnSchemes& schemes) {
  if (workload != nullptr) settings.own_workload = workload->workload();
  add_own_schemes(settings, schemes);
  return settings;
}

Files sweep(const std::string& text, const OwnWorkload* workload, const OwnSchemes& schemes,
            std::size_t threads, const std::stop_source& stop) {
  Scenario scenario = parse_scenario(text, "sweep");
  scenario.base = with_own_parts({}, workload, schemes);
  const py::gil_scoped_release released;
  const auto results = Sweep(std::move(scenario), {{}, threads, stop.get_token()}).run();
  if (!results) return std::nullopt;
  const std::string json = results_json(*results);
  return std::array{json, results_csv(*results), report_html(json)};
}

std::pair<Files, std::string> plan(Keywords keywords, const OwnWorkload* workload,
                                   const OwnSchemes& schemes, std::size_t threads,
                                   const std::stop_source& stop) {
  Goal goal;
  for (const auto& setting : Goal::table()) {
    if (const auto given = keywords.extract(setting.key())) setting.set(goal, given.mapped());
  }
  const RunSettings base = with_own_parts(to_settings(keywords), workload, schemes);
  const py::gil_scoped_release released;
  PlanMaker maker;
  const auto choice =
      search_rounds(base, goal, [&](const RunSettings& settings) { return maker.make(settings); },
                    {threads, stop.get_token()});
  if (!choice) return {};
  const std::string json = round_plan_results(*choice);
  return {std::array{json, round_plan_csv(*choice), report_html(json)},
          round_plan_text(*choice, false)};
}

/// The scheme and options that `auto` settles on.
Keywords pick(const Keywords& keywords, const OwnWorkload& workload, const std::stop_source& stop) {
  const RunSettings asked = with_own_parts(to_settings(keywords), &workload, {});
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
      .def(py::init([](std::string name, py::object f, bool whole_rounds, const py::buffer& inputs,
                       std::size_t output_width, bool classifier, std::vector<int> labels,
                       py::object metric, double input_rounding) {
        return OwnWorkload({std::move(name), std::move(f), whole_rounds, output_width, classifier,
                            std::move(labels), std::move(metric), input_rounding},
                           Borrowed(inputs));
      }))
      .def("close", &OwnWorkload::close, WithoutGil());
  module.def("sweep", sweep);
  module.def("plan", plan);
  module.def("pick", pick);
  module.def("score", score_one);
}

}  // namespace laggard::python
