// The gradient coding scene: each worker's subsets, the first iteration, and a training run
// compared with two baselines.
#include <algorithm>
#include <array>

#include "core/units.hpp"
#include "delay/shifted_exponential.hpp"
#include "demo/scene_parts.hpp"
#include "experiment/train/iteration_time.hpp"
#include "experiment/train/train_summary.hpp"

namespace laggard::demo {
namespace {

Json entry_json(const IterationTimes::Entry& entry) {
  return {{"d", entry.d}, {"s", entry.s}, {"m", entry.m}, {"expected_ms", entry.expected_ms}};
}

/// Every request uses the same model, so that only the delays change with the seed.
std::shared_ptr<const Logistic> built_in_model(const TrainSettings& /*settings*/) {
  static const auto model = TrainPlan::load_model({});
  return model;
}

Json first_iteration_json(const TrainPlan& plan, const Outcome& outcome) {
  const GradientCode& code = plan.scheme.code;
  const GradientCode::Options& options = code.options();
  Json json{{"d", options.load},
            {"s", options.tolerate},
            {"m", options.split},
            {"gradient_length", plan.model.weights},
            {"reply_length", code.message_length(plan.model.weights)},
            {"stop_ms", to_ms(outcome.latency)},
            {"tasks", tasks_json(outcome)}};
  std::vector<double> ends{to_ms(outcome.latency)};
  for (Json& task : json["tasks"]) {
    const Draw draw = plan.cluster.delay->draw({plan.settings.seed, 0, task["worker"]});
    task["computed_ms"] = to_ms(draw.time) * static_cast<double>(options.load);
    ends.push_back(task["to_ms"]);
  }
  json["horizon_ms"] = std::max(horizon_ms(ends), ends.front());
  for (std::size_t worker = 0; worker < options.workers; ++worker) {
    const auto held = code.subsets_of(worker);
    json["holds"].push_back(std::vector(held.begin(), held.end()));
  }
  return json;
}

Json run_json(const TrainPlan& plan, const Training& training) {
  Json json{{"name", scheme_label(plan)},
            {"iteration_ms", summarize(training.iterations).iteration_ms},
            {"iterations", training.iterations.size()},
            {"exact_iterations", std::ranges::count(training.iterations, 1.0, &Iteration::exact)}};
  for (const Iteration& i : training.iterations) {
    json["curve"].push_back({{"time_ms", i.time_ms}, {"loss", i.loss}});
  }
  return json;
}

}  // namespace

Json gradient_scene(SceneSettings& given, const std::stop_token& stop_token) {
  TrainSettings settings;
  given.take(settings, {"workers", "compute", "comm", "seed"});
  check_range("workers", settings.workers, 2, 16);
  static_cast<void>(settings.make_cluster_options());
  const bool closed_form =
      as_shifted_exponential(settings.compute) && as_shifted_exponential(settings.comm);
  const IterationTimes times =
      iteration_times(settings, closed_form ? std::nullopt : std::optional(2000));

  settings.iterations = 40;
  settings.deadline = std::chrono::milliseconds(200);
  given.take(settings, {"tolerate", "split", "deadline"});
  const WorkerChanges changes = given.take_worker_changes(settings.workers);
  given.finish();

  Json json{{"workers", settings.workers},
            {"deadline_ms", to_ms(settings.deadline)},
            {"best", entry_json(times.best())}};
  for (const auto& entry : times.table) json["table"].push_back(entry_json(entry));
  constexpr std::array schemes{"uncoded", "tandon", "ye-abbe"};
  for (const char* const& scheme : schemes) {
    settings.scheme = scheme;
    TrainPlan plan(settings, built_in_model);
    plan.cluster.delay = changes.applied_to(plan.cluster.delay);
    plan.cluster.comm = changes.applied_to(plan.cluster.comm);
    const auto watch = [&](const Outcome& outcome, const Iteration&) {
      if (outcome.round == 0 && &scheme == &schemes.back())
        json.update(first_iteration_json(plan, outcome));
    };
    const Training training = train(plan, {stop_token, watch, true});
    throw_if_stopped(stop_token);
    json["runs"].push_back(run_json(plan, training));
  }
  return json;
}

}  // namespace laggard::demo
