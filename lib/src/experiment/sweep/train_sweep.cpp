#include "experiment/sweep/train_sweep.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "delay/trace.hpp"
#include "experiment/sweep/train_cells.hpp"
#include "experiment/train/train_summary.hpp"
#include "experiment/train/train_warnings.hpp"
#include "io/output_file.hpp"

namespace laggard {
namespace {

/// Reads each file once, and splits it once for each seed.
class Models {
 public:
  std::shared_ptr<const Logistic> operator()(const TrainSettings& settings) {
    const std::string source = changed_settings(settings, [](const Setting& setting) {
      return setting.group == "Data" && setting.name != "holdout";
    });
    auto& data = data_[source];
    if (!data) data = std::make_shared<const Dataset>(read_dataset(settings));
    auto& model = models_[fmt::format("{}{} {}", source, settings.holdout, settings.seed)];
    if (!model) model = std::make_shared<const Logistic>(data, settings.holdout, settings.seed);
    return model;
  }

 private:
  std::map<std::string, std::shared_ptr<const Dataset>> data_;
  std::map<std::string, std::shared_ptr<const Logistic>> models_;
};

void name_cells(const std::vector<TrainCell>& asked, std::vector<TrainResults::Cell>& cells) {
  for (const auto& setting : TrainSettings::table()) {
    const std::string_view name = setting.name;
    const auto is_as_first = [&](const TrainCell& cell) {
      return setting.get(cell.settings) == setting.get(asked.front().settings);
    };
    const bool in_label = name == "scheme" || (is_sum_option(name) && name != "construction");
    if (in_label || std::ranges::all_of(asked, is_as_first)) continue;
    const bool of_series = name == "construction" || name == "subsets" || name == "step" ||
                           name == "l2" || name == "iterations" || name == "deadline";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string value = to_text(setting.get(asked[i].settings));
      if (value.empty() || ignores(asked[i].settings, name)) continue;
      std::string& text = of_series ? cells[i].series : cells[i].place;
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", setting.key(), value);
    }
  }
}

}  // namespace

TrainSweep::TrainSweep(Scenario scenario, SweepOptions options)
    : options_(std::move(options)),
      results_{.scenario = std::move(scenario)},
      checkpoints_(options_.directory / "checkpoints") {
  TrainCells made = make_train_cells(results_.scenario);
  results_.warnings = std::move(made.warnings);
  Models models;
  FileFingerprints fingerprints;
  for (const auto& [case_name, s] : made.cells) {
    try {
      TrainPlan plan(s, std::ref(models));
      results_.cells.push_back({case_name, scheme_label(plan), "", std::move(plan)});
    } catch (const InputError& error) {
      refuse("{}: {}", results_.scenario.file, error.what());
    }
    const std::string& output = results_.scenario.output;
    keys_.push_back("train " + changed_settings(s) +
                    fingerprints.of({s.input, s.labels, trace_file(s.compute).value_or(""),
                                     trace_file(s.comm).value_or("")}) +
                    (output.empty() ? "" : cell_file("", output, keys_.size()).string()));
  }
  name_cells(made.cells, results_.cells);
  if (std::ranges::count(results_.scenario.plot, expected_time_plot) > 0) {
    results_.times = iteration_times(made.cells.front().settings);
  }
}

std::optional<TrainResults> TrainSweep::run() {
  std::vector<std::size_t> simulated;
  std::vector<std::size_t> real;
  double total = 0;
  for (std::size_t i = 0; i < cell_count(); ++i) {
    TrainResults::Cell& cell = results_.cells[i];
    const auto saved = checkpoints_.load(keys_[i], names_of(Iteration::fields()));
    if (saved && saved->size() == 1) {
      cell.iterations = from_matrix(saved->front(), Iteration::fields());
      ++resumed_;
    } else {
      (cell.plan.settings.clock == Clock::wall ? real : simulated).push_back(i);
      total += static_cast<double>(cell.plan.settings.iterations);
    }
  }

  std::atomic<double> done = 0;
  const auto count = [&] { options_.on_progress("training", (done += 1) / total); };
  for_each_in_order(simulated.size(), options_.threads,
                    [&](std::size_t i) { run_cell(simulated[i], count); });
  for (const std::size_t cell : real) run_cell(cell, count);
  if (options_.stop_token.stop_requested()) return std::nullopt;

  for (TrainResults::Cell& cell : results_.cells) {
    cell.warnings = plan_warnings(cell.plan);
    std::ranges::move(run_warnings(cell.plan, cell.iterations), std::back_inserter(cell.warnings));
  }
  if (std::ranges::count(results_.scenario.plot, decoding_error_plot) > 0) {
    results_.stability = measure_stability();
  }
  return results_;
}

void TrainSweep::run_cell(std::size_t index, const std::function<void()>& on_iteration) {
  TrainResults::Cell& cell = results_.cells[index];
  Training training =
      train(cell.plan, {.stop_token = options_.stop_token,
                        .observer = [&](const Outcome&, const Iteration&) { on_iteration(); },
                        .single_threaded = cell.plan.settings.clock == Clock::virtual_time});
  if (options_.stop_token.stop_requested()) return;
  if (!results_.scenario.output.empty() && !training.diverged) {
    OutputFile file(cell_file(options_.directory, results_.scenario.output, index));
    cell.plan.model->write_weights(file, training.weights);
    file.commit();
  }
  cell.iterations = std::move(training.iterations);
  checkpoints_.save(keys_[index], names_of(Iteration::fields()),
                    {to_matrix(cell.iterations, Iteration::fields())});
}

}  // namespace laggard
