#include "experiment/train/training.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/finite.hpp"
#include "core/require.hpp"
#include "core/units.hpp"
#include "experiment/local_cluster.hpp"
#include "experiment/run/score.hpp"
#include "experiment/train/gradient_error.hpp"
#include "experiment/train/logistic_learner.hpp"

namespace laggard {
namespace {

/// Scales up a sum that lacks the stragglers' subsets, so that it estimates the sum over all
/// subsets.
void make_up_for_dropped(const GradientCode& code, Outcome& outcome) {
  std::set<std::size_t> seen;
  for (const Arrival& arrival : outcome.arrived) {
    const auto held = code.subsets_of(arrival.task);
    seen.insert(held.begin(), held.end());
  }
  if (seen.empty()) return;
  const double factor =
      static_cast<double>(code.options().subsets) / static_cast<double>(seen.size());
  for (double& value : outcome.outputs.values()) value *= factor;
}

void evaluate(const Learner& learner, Iteration& iteration) {
  iteration.train_loss = learner.training_loss();
  const Fit test = learner.test_fit();
  iteration.loss = test.loss;
  iteration.accuracy = test.accuracy;
  iteration.auc = test.auc;
}

TrainSettings with_precision_of_model(TrainSettings settings) {
  if (settings.own_model) settings.single_precision = settings.own_model->single_precision;
  return settings;
}

}  // namespace

TrainPlan::TrainPlan(TrainSettings asked, const ModelSource& source)
    : settings(with_precision_of_model(std::move(asked))),
      scheme(make_sum_scheme(settings)),
      cluster(settings.make_cluster_options()) {
  require(settings.iterations >= 1, "iterations must be 1 or more");
  require(settings.step.value_or(1) > 0, "the step must be above 0");
  require(settings.l2 >= 0, "l2 must be 0 or more, not {}", settings.l2);
  if (!settings.own_model) logistic = source(settings);
  model = logistic ? trainable(logistic) : *settings.own_model;
  check_memory("this training", (logistic ? logistic->data().training_bytes() : 0) + memory_bytes(),
               settings.max_memory);
  if (logistic && !settings.step) settings.step = 1 / (logistic->curvature() + settings.l2);
}

std::shared_ptr<const Logistic> TrainPlan::load_model(const TrainSettings& settings) {
  return std::make_shared<const Logistic>(std::make_shared<const Dataset>(read_dataset(settings)),
                                          settings.holdout, settings.seed);
}

double TrainPlan::memory_bytes() const {
  // Beside the replies, the master and the pool hold some whole vectors.
  constexpr double whole_vectors = 16;
  const auto size = [](std::size_t n) { return static_cast<double>(n); };
  const double vectors = size(settings.workers) / size(scheme.code.options().split) + whole_vectors;
  return vectors * size(model.weights) * sizeof(double) +
         size(settings.iterations) * sizeof(Iteration);
}

std::span<const Field<Iteration>> Iteration::fields() {
  static constexpr auto fields = std::to_array<Field<Iteration>>({LAGGARD_MEMBERS(
      Iteration, iteration, time_ms, latency_ms, arrived, held_up, worker_ms, bytes, exact,
      gradient_error, train_loss, loss, accuracy, auc, liars, liars_caught, wrongly_accused)});
  return fields;
}

Training train(const TrainPlan& plan, const TrainOptions& options) {
  constexpr std::size_t evaluations = 200;
  const TrainSettings& settings = plan.settings;
  const GradientCode& code = plan.scheme.code;
  const std::size_t size = plan.model.weights;
  const std::shared_ptr<Learner> learner = plan.model.start(plan);
  const Summand partial = [learner](std::size_t subset, std::span<const double> weights) {
    return learner->partial_gradient(subset, weights);
  };
  const CodedSum sum = plan.scheme.sum_of(size, partial);
  const RoundOptions round{.deadline = settings.deadline,
                           .wait_for = plan.scheme.quorum(),
                           .stop_token = options.stop_token,
                           .output_width = code.message_length(size)};

  // The runtime counts eight bytes for each value.
  const double share_of_bytes = plan.model.single_precision ? 0.5 : 1;
  ClusterOptions workers = plan.cluster;
  workers.link.bandwidth /= share_of_bytes;
  workers.executor = learner->executor();
  if (workers.executor) workers.shutdown_wait = {};
  workers.single_threaded = options.single_threaded;
  LocalCluster cluster(workers);
  Training training;
  Duration elapsed{};
  Matrix at = learner->point();
  for (std::size_t number = 1; number <= settings.iterations && !training.diverged; ++number) {
    const Duration start = cluster.now();
    Outcome outcome = cluster.run(sum.scheme, sum.f, at, round);
    if (outcome.stop_reason == StopReason::cancelled) break;
    // An honest worker's NaN is no accident: every holder of that subset gets the same.
    training.diverged =
        settings.liars == 0 &&
        std::ranges::count(outcome.failed, Failure::Cause::not_finite, &Failure::cause) > 0;
    if (training.diverged) break;
    if (plan.scheme.dropped > 0) make_up_for_dropped(code, outcome);
    const Duration collected = cluster.now();
    // The learner knows which rows this iteration drew only until it ends.
    const double error =
        settings.check && outcome.has_answer()
            ? sum_error(outcome.outputs.values(), code.options().subsets,
                        [&](std::size_t subset) { return partial(subset, at.values()); })
            : NAN;
    const Duration checking = cluster.now() - collected;
    learner->descend(outcome.has_answer() ? outcome.outputs.values() : std::span<double>());
    at = learner->point();
    const Duration latency = cluster.now() - start - checking;

    Iteration& iteration = training.iterations.emplace_back(
        Iteration{.iteration = static_cast<double>(number),
                  .time_ms = to_ms(elapsed += latency),
                  .latency_ms = to_ms(latency),
                  .arrived = static_cast<double>(outcome.arrived.size()),
                  .held_up = static_cast<double>(outcome.held_up_replies),
                  .worker_ms = to_ms(outcome.cost.worker_time),
                  .bytes = share_of_bytes * static_cast<double>(outcome.cost.bytes),
                  .exact = outcome.status.front() == Status::exact ? 1.0 : 0.0,
                  .gradient_error = error});
    if (settings.liars + settings.tolerate_liars > 0) score_suspects(outcome, iteration);
    if (number % (1 + (settings.iterations - 1) / evaluations) == 0) {
      evaluate(*learner, iteration);
    }
    if (options.observer) options.observer(outcome, iteration);
    training.diverged = !all_finite(at.values());
  }
  if (!training.iterations.empty()) {
    evaluate(*learner, training.iterations.back());
  }
  training.weights = learner->weights();
  return training;
}

}  // namespace laggard
