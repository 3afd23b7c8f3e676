// One round of each scheme on the same stragglers, reply by reply, and the average of many.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <boost/beast/core/detail/base64.hpp>

#include "codes/curve.hpp"
#include "core/units.hpp"
#include "demo/scene_parts.hpp"
#include "experiment/run/metrics.hpp"
#include "experiment/run/plan_maker.hpp"
#include "experiment/run/run.hpp"
#include "numerics/dense.hpp"
#include "numerics/geometry.hpp"
#include "numerics/input_space.hpp"
#include "numerics/nodes.hpp"

namespace laggard::demo {
namespace {

constexpr std::size_t curve_samples = 200;

/// Encodes greyscale pixels as bytes in base64. It clamps them, as a coded image may leave [0, 1].
std::string picture(std::span<const double> pixels) {
  namespace base64 = boost::beast::detail::base64;
  std::vector<unsigned char> bytes(pixels.size());
  std::ranges::transform(pixels, bytes.begin(), [](double pixel) {
    return static_cast<unsigned char>(std::lround(255 * std::clamp(pixel, 0.0, 1.0)));
  });
  std::string text(base64::encoded_size(bytes.size()), ' ');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

Json top_classes(MatrixView outputs) {
  Json classes = Json::array();
  for (std::size_t k = 0; k < outputs.rows(); ++k) {
    const auto row = outputs.row(k);
    classes.push_back(std::isnan(row[0]) ? Json()
                                         : Json(std::ranges::max_element(row) - row.begin()));
  }
  return classes;
}

/// Whether the outputs are vectors that are not the scores of classes.
bool has_vectors(const Workload& workload) {
  return !workload.classifier && workload.output_width > 1;
}

/// What the page shows of each output: a number, a class, or the start of a vector.
Json outputs_json(const Workload& workload, MatrixView outputs) {
  if (workload.classifier) return top_classes(outputs);
  if (!has_vectors(workload)) return drawn(outputs.values());
  Json starts = Json::array();
  for (std::size_t k = 0; k < outputs.rows(); ++k) starts.push_back(drawn(outputs.row(k).first(2)));
  return starts;
}

std::vector<double> f_of(const Workload& workload, std::span<const double> xs) {
  return workload.f(Task{.input = xs});
}

Json inputs_json(const Workload& workload, const RoundReplay& replay) {
  const Matrix& inputs = replay.batch.inputs;
  const Json truth = outputs_json(workload, replay.exact);
  if (has_vectors(workload))
    return {{"kind", "vectors"}, {"truth", truth}, {"width", workload.output_width}};
  if (!workload.classifier) {
    std::vector<double> xs = equispaced(curve_samples);
    for (double& x : xs) x *= 3;
    return {{"kind", "numbers"},
            {"inputs", drawn(inputs.values())},
            {"truth", truth},
            {"graph", {{"x", drawn(xs)}, {"y", drawn(f_of(workload, xs))}}}};
  }
  Json json{{"kind", "images"},
            {"side", 32},
            {"classes",
             {"T-shirt", "trousers", "pullover", "dress", "coat", "sandal", "shirt", "trainer",
              "bag", "boot"}},
            {"truth", truth},
            {"labels", replay.batch.labels}};
  for (std::size_t k = 0; k < inputs.rows(); ++k) json["images"].push_back(picture(inputs.row(k)));
  return json;
}

Json blends_json(MatrixView tasks) {
  const std::size_t count = std::min<std::size_t>(tasks.rows(), 48);
  Json blends = Json::array();
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t task = i * tasks.rows() / count;
    blends.push_back({{"task", task}, {"image", picture(tasks.row(task))}});
  }
  return blends;
}

/// How much of each input is in each task, or null if that depends on the inputs.
Json recipes_json(const Code& code) {
  Json recipes;
  if (code.needs_inputs()) return recipes;
  const Matrix weights = code.encode(identity(code.points())).tasks;
  for (std::size_t task = 0; task < weights.rows(); ++task)
    recipes.push_back(drawn(weights.row(task)));
  return recipes;
}

/// Returns each task's reply, one per row. For a task with no reply it computes `f`, so that the
/// page can draw the missing value.
Matrix replies_by_task(const Workload& workload, const Outcome& outcome) {
  const Matrix& tasks = outcome.encoding.value().tasks;
  Matrix replies(tasks.rows(), 1, NAN);
  for (std::size_t i = 0; i < outcome.arrived.size(); ++i) {
    replies(outcome.arrived[i].task, 0) = outcome.replies(i, 0);
  }
  for (std::size_t task = 0; task < tasks.rows(); ++task) {
    if (std::isnan(replies(task, 0))) replies(task, 0) = f_of(workload, tasks.row(task)).at(0);
  }
  return replies;
}

/// The inputs' numbers, in the order in which a curve code visits them.
std::vector<std::size_t> visiting_order(const RunSettings& settings, MatrixView inputs) {
  if (settings.order == Order::path) return short_path(InputSpace(inputs, 0).batch());
  std::vector<std::size_t> order(inputs.rows());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

/// Adds nothing unless the scheme is a curve code.
void add_curves(Json& json, const RunPlan& plan, const RoundReplay& replay, const Matrix& replies) {
  // A code that reorders its inputs hides its curves, so encode them again in that order.
  const std::vector<std::size_t> order = visiting_order(plan.settings, replay.batch.inputs);
  const Matrix inputs = Rows(replay.batch.inputs).pick(order).to_matrix();
  const Encoding plain =
      make_code(plan.settings.with(&SchemeOptions::order, Order::given))->encode(inputs);
  const auto* code = dynamic_cast<const CurveDecoder*>(plain.decoder.get());
  if (code == nullptr) return;

  std::vector<double> alpha(order.size());
  for (std::size_t step = 0; step < order.size(); ++step)
    alpha[order[step]] = code->nodes().inputs[step];
  const std::vector<double> z = equispaced(curve_samples);
  const Matrix u = code->encoder_at(inputs, z);
  json["curve"] = {{"z", drawn(z)},
                   {"encoder", drawn(u.values())},
                   {"composed", drawn(f_of(plan.workload, u.values()))},
                   {"alpha", drawn(alpha)},
                   {"beta", drawn(code->nodes().workers)}};
  for (std::size_t i = 0; i < replay.frames.size(); ++i) {
    std::vector<Reply> so_far;
    for (const Arrival& arrival :
         std::span(replay.outcome.arrived).first(replay.frames[i].replies)) {
      so_far.push_back({arrival.task, replies.row(arrival.task)});
    }
    std::ranges::sort(so_far, {}, &Reply::task);
    json["frames"][i]["curve"] = drawn(code->decoder_at(so_far, z).values());
  }
}

Json frame_json(const RoundReplay::Frame& frame, const Workload& workload) {
  std::string status;
  for (const Status one : frame.status) status += "mae"[static_cast<std::size_t>(one)];
  return {{"at_ms", to_ms(frame.at)}, {"replies", frame.replies},
          {"mse", frame.mse},         {"estimated_mse", frame.estimated_mse.value_or(NAN)},
          {"status", status},         {"outputs", outputs_json(workload, frame.outputs)}};
}

Json scheme_json(const RunPlan& plan, const RoundReplay& replay) {
  const Outcome& outcome = replay.outcome;
  Json json{{"name", plan.settings.scheme},
            {"stop_ms", to_ms(outcome.latency)},
            {"stop_reason", name_of(outcome.stop_reason)},
            {"mse", replay.frames.empty() ? NAN : replay.frames.back().mse},
            {"worker_ms", to_ms(outcome.cost.worker_time)},
            {"tasks", tasks_json(outcome)},
            {"frames", Json::array()},
            {"curve", nullptr}};
  for (const RoundReplay::Frame& frame : replay.frames)
    json["frames"].push_back(frame_json(frame, plan.workload));

  const Encoding& encoding = outcome.encoding.value();
  if (plan.workload.classifier) {
    // The tasks of a second model come last, and only repeat the inputs.
    const auto count = encoding.tasks.rows() - std::ranges::count(encoding.roles, Role::helper);
    json["blends"] = blends_json(encoding.tasks.view().slice(0, count));
    json["blend_count"] = count;
    for (Json& task : json["tasks"]) task["cheap"] = task["task"] >= count;
    return json;
  }
  if (has_vectors(plan.workload)) {
    json["recipes"] = recipes_json(plan.scheme.code());
    return json;
  }
  const Matrix replies = replies_by_task(plan.workload, outcome);
  json["task_inputs"] = drawn(encoding.tasks.values());
  json["task_outputs"] = drawn(replies.values());
  add_curves(json, plan, replay, replies);
  return json;
}

Json figures_json(std::span<const RoundScore> scores) {
  Json json{{"rounds", scores.size()}};
  for (const char* name : {"mse", "latency_mean_ms", "exact_share", "agreement"})
    json[name] = metric(name)(scores);
  return json;
}

/// Fewer for larger rounds, so that the page still follows a slider.
std::size_t rounds_to_average(const RunPlan& plan) {
  const bool is_costly = plan.workload.output_width > 1;
  const std::size_t affordable = (is_costly ? 2'500 : 20'000) / plan.settings.workers;
  return std::clamp<std::size_t>(affordable / 10 * 10, 10, is_costly ? 100 : 200);
}

/// Null if no flags give this round.
Json command_json(const RunSettings& settings, const WorkerChanges& changes) {
  if (!changes.is_none() || takes<&SchemeOptions::backup>(settings)) return nullptr;
  return changed_flags(settings);
}

}  // namespace

Json round_scene(SceneSettings& given, const std::stop_token& stop_token) {
  std::vector<RunSettings> runs = take_runs(given);
  const RunSettings& first = runs.front();
  const WorkerChanges changes = given.take_worker_changes(first.workers);
  const bool averaged = given.take("average") == "true";
  given.finish();

  Json json{{"workers", first.workers}, {"deadline_ms", to_ms(first.deadline)}};
  PlanMaker maker;
  for (RunSettings& settings : runs) {
    settings.rounds = 1;
    RunPlan plan = maker.make(settings);
    plan.delay = changes.applied_to(plan.delay);
    const auto tell = [&](const RoundReplay& replay) {
      if (!json.contains("kind")) json.update(inputs_json(plan.workload, replay));
      json["schemes"].push_back(scheme_json(plan, replay));
      json["schemes"].back()["command"] = command_json(settings, changes);
    };
    const auto one = simulate(plan, {.stop_token = stop_token, .listener = tell});
    if (!averaged) continue;
    plan.settings.rounds = rounds_to_average(plan);
    const auto many = simulate(plan, {stop_token});
    json["schemes"].back().update(
        {{"figures", figures_json(one)}, {"average", figures_json(many)}});
  }

  const Delay delay = maker.make(first).delay;
  std::vector<double> draws(first.workers);
  for (std::size_t j = 0; j < draws.size(); ++j)
    draws[j] = to_ms(delay->draw({first.seed, 0, j}).time);
  json["horizon_ms"] = std::max(horizon_ms(std::move(draws)), to_ms(first.deadline));
  return json;
}

}  // namespace laggard::demo
