#include "experiment/sweep/train_experiment.hpp"

#include <set>

#include <laggard/round/coded_sum.hpp>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "experiment/local_cluster.hpp"
#include "experiment/train/train_summary.hpp"
#include "experiment/train/train_warnings.hpp"
#include "io/output_file.hpp"

namespace laggard {
namespace {

double dataset_bytes(const Dataset& data) {
  return std::visit([](const auto& rows) { return rows.bytes(); }, data.values);
}

/// Runs a pilot on the virtual clock. Only the timing matters, so the gradient is a single number.
TrainExperiment::Pilot time_iterations(TrainSettings settings) {
  const std::size_t rounds = std::max<std::size_t>(16'000 / settings.workers, 50);
  settings.clock = Clock::virtual_time;
  settings.liars = 0;
  const SumScheme scheme = make_sum_scheme(settings);
  const CodedSum sum = scheme.sum_of(1, [](auto, auto) { return std::vector{1.0}; });
  ClusterOptions options = settings.make_cluster_options();
  options.single_threaded = true;
  LocalCluster cluster(options);
  double fell_short = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    const Outcome outcome = cluster.run(
        sum.scheme, sum.f, {{0}}, {.deadline = settings.deadline, .wait_for = scheme.quorum()});
    if (outcome.stop_reason == StopReason::deadline) ++fell_short;
  }
  return {shortfall(fell_short / static_cast<double>(rounds)), cluster.now()};
}

/// Appends each setting that varies to the cells' series or place names. A series name already
/// includes the scheme and the sizes of its code.
void name_cells(const std::vector<TrainSettings>& chosen, std::vector<TrainResults::Cell>& cells) {
  for (const auto& setting : TrainSettings::table()) {
    const auto is_as_first = [&](const TrainSettings& other) {
      return setting.get(other) == setting.get(chosen.front());
    };
    const bool of_method = setting.has(Trait::method);
    const bool in_label = setting.has(Trait::scheme | Trait::scheme_option) && !of_method;
    if (in_label || std::ranges::all_of(chosen, is_as_first)) continue;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string value = to_text(setting.get(chosen[i]));
      if (value.empty() || ignores(chosen[i], setting)) continue;
      std::string& text = of_method ? cells[i].series : cells[i].place;
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", setting.key(), value);
    }
  }
}

}  // namespace

TrainExperiment::Cells TrainExperiment::make_cells() {
  Cells cells;
  std::set<std::string> seen;
  for (auto& cell : laggard::make_cells<TrainSettings>(results_.scenario)) {
    std::string identity;
    for (const TrainSettings& candidate : cell.candidates)
      identity += changed_settings(candidate) + ';';
    if (seen.insert(identity).second) cells.push_back(std::move(cell));
  }
  return cells;
}

void TrainExperiment::check(const CellOf<TrainSettings>& cell) {
  // Measured sizes, rounded up. A point of a curve is in the JSON, the charts and the page.
  constexpr double bytes_per_training_cell = 30'000;
  constexpr double bytes_per_point = 3500;
  constexpr std::size_t most_points = 200;
  constexpr double bytes_per_worker = 1500;
  double largest = 0;
  for (const TrainSettings& candidate : cell.candidates) {
    const TrainPlan plan = make_plan(candidate);
    const auto workers = static_cast<double>(candidate.workers);
    // Iterations grow by doubling, and are then copied into a checkpoint.
    const double iterations = static_cast<double>(candidate.iterations) * sizeof(Iteration);
    const auto points = static_cast<double>(std::min(candidate.iterations, most_points));
    const GradientCode::Options& size = plan.scheme.code.options();
    const double code =
        workers * static_cast<double>(size.load * (size.split + 3)) * sizeof(double);
    largest = std::max(largest, 2 * iterations + points * bytes_per_point + code);
    need_.add_job(plan.memory_bytes() + 3 * iterations + workers * bytes_per_worker + code,
                  candidate.max_memory);
  }
  need_.kept += bytes_per_training_cell + largest;
  if (plots(expected_time_plot) && times_bytes_ == 0) {
    times_bytes_ = iteration_times_bytes(cell.candidates.front());
  }
}

MemoryNeed TrainExperiment::memory() const {
  MemoryNeed need = need_;
  constexpr double margin = 2e6;  // what the libraries take differs between builds
  need.kept += loaded_bytes_ + times_bytes_ + margin;
  return need;
}

std::vector<TrainExperiment::Pilot> TrainExperiment::run_pilots(
    const std::vector<TrainSettings>& candidates) const {
  std::vector<Pilot> pilots(candidates.size());
  for_each_in_order(pilots.size(), runner_.options.threads, [&](std::size_t i) {
    throw_if_stopped(runner_.options.stop_token);
    pilots[i] = time_iterations(candidates[i]);
  });
  return pilots;
}

TrainResults TrainExperiment::run(const Cells& cells, const std::vector<TrainSettings>& chosen) {
  std::vector<SweepJob> jobs;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    TrainPlan plan = make_plan(chosen[i]);
    results_.cells.push_back({case_name(cells[i].place), scheme_label(plan), "", std::move(plan)});
    jobs.push_back(job_for(i, chosen[i]));
  }
  name_cells(chosen, results_.cells);
  if (plots(expected_time_plot)) results_.times = iteration_times(chosen.front());
  runner_.run("training", jobs);

  for (TrainResults::Cell& cell : results_.cells) {
    cell.warnings = plan_warnings(cell.plan);
    if (cell.iterations.size() < cell.plan.settings.iterations) {
      cell.warnings.push_back(fmt::format(
          "training stopped after {}, as the weights or the gradient were no longer finite",
          counted(cell.iterations.size(), "iteration")));
    }
    std::ranges::move(run_warnings(cell.plan, cell.iterations), std::back_inserter(cell.warnings));
  }
  if (plots(decoding_error_plot)) results_.stability = measure_stability();
  return std::move(results_);
}

TrainPlan TrainExperiment::make_plan(const TrainSettings& settings) {
  return TrainPlan(settings, [this](const TrainSettings& s) {
    const std::string source = changed_settings(s, having(Trait::data));
    auto& data = data_[source];
    if (!data) {
      data = std::make_shared<const Dataset>(read_dataset(s));
      loaded_bytes_ += dataset_bytes(*data);
    }
    auto& model = models_[fmt::format("{}{} {}", source, s.holdout, s.seed)];
    if (!model) {
      // A model keeps a shuffled copy of the rows.
      check_memory("the data of this sweep so far", loaded_bytes_ += dataset_bytes(*data),
                   s.max_memory);
      model = std::make_shared<const Logistic>(data, s.holdout, s.seed);
    }
    return model;
  });
}

SweepJob TrainExperiment::job_for(std::size_t index, const TrainSettings& settings) {
  const std::string& name = results_.scenario.output;
  const auto output = name.empty() ? "" : cell_file(runner_.options.directory, name, index);
  const std::string key = "train " + runner_.key_of(settings) + output.filename().string();
  const bool wall = settings.clock == Clock::wall;
  const auto resume = [=, this] {
    const auto saved = runner_.checkpoints.load(key, names_of(Iteration::fields()));
    if (!saved || saved->size() != 1) return false;
    results_.cells[index].iterations = from_matrix(saved->front(), Iteration::fields());
    return true;
  };
  const auto run = [=, this](const std::function<void()>& on_iteration) {
    TrainResults::Cell& cell = results_.cells[index];
    const std::stop_token& stop = runner_.options.stop_token;
    Training training =
        train(cell.plan, {stop, [&](const Outcome&, const Iteration&) { on_iteration(); }, !wall});
    throw_if_stopped(stop);
    if (!output.empty() && !training.diverged) {
      OutputFile file(output);
      cell.plan.logistic->write_weights(file, training.weights);
      file.commit();
    }
    cell.iterations = std::move(training.iterations);
    runner_.checkpoints.save(key, names_of(Iteration::fields()),
                             {to_matrix(cell.iterations, Iteration::fields())});
  };
  return {.key = key,
          .on_wall_clock = wall,
          .steps = settings.iterations,
          .resume = resume,
          .run = run};
}

}  // namespace laggard
