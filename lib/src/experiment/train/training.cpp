#include "experiment/train/training.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <laggard/round/coded_sum.hpp>

#include "core/finite.hpp"
#include "core/require.hpp"
#include "core/units.hpp"
#include "experiment/local_cluster.hpp"
#include "experiment/train/gradient_error.hpp"

namespace laggard {
namespace {

/// Nesterov's method with the momentum (t - 1)/(t + 2). The last weight, the bias, has no penalty.
class Nesterov {
 public:
  Nesterov(std::size_t size, double step, double l2)
      : step_(step), l2_(l2), weights_(size), ahead_(1, size) {}

  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }
  /// The look-ahead point, at which the next gradient is computed.
  [[nodiscard]] const Matrix& ahead() const { return ahead_; }

  void descend(std::span<const double> gradient) {
    const double momentum = steps_ / (steps_ + 3);
    ++steps_;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const double penalty = i + 1 < weights_.size() ? l2_ * ahead_(0, i) : 0;
      const double next = ahead_(0, i) - step_ * (gradient[i] + penalty);
      ahead_(0, i) = next + momentum * (next - std::exchange(weights_[i], next));
    }
  }

 private:
  double step_;
  double l2_;
  double steps_ = 0;
  std::vector<double> weights_;
  Matrix ahead_;
};

/// Scales up a sum that lacks the stragglers' subsets, so that it estimates the sum over all
/// subsets.
void make_up_for_dropped(const GradientCode& code, Outcome& outcome) {
  std::size_t seen = 0;
  for (const Arrival& arrival : outcome.arrived) seen += code.subsets_of(arrival.task).size();
  if (seen == 0) return;
  const double factor = static_cast<double>(code.options().subsets) / static_cast<double>(seen);
  for (double& value : outcome.outputs.values()) value *= factor;
}

void evaluate(const Logistic& model, std::span<const double> weights, Iteration& iteration) {
  const Fit test = model.test_fit(weights);
  iteration.train_loss = model.training_fit(weights).loss;
  iteration.loss = test.loss;
  iteration.accuracy = test.accuracy;
  iteration.auc = test.auc;
}

}  // namespace

TrainPlan::TrainPlan(TrainSettings asked, const ModelSource& source)
    : settings(std::move(asked)),
      scheme(make_sum_scheme(settings)),
      cluster(settings.make_cluster_options()) {
  require(settings.iterations >= 1, "iterations must be 1 or more");
  require(settings.step.value_or(1) > 0, "the step must be above 0");
  require(settings.l2 >= 0, "l2 must be 0 or more, not {}", settings.l2);
  model = source(settings);
  check_memory("this training", model->data().training_bytes() + memory_bytes(),
               settings.max_memory);
  if (!settings.step) settings.step = 1 / (model->curvature() + settings.l2);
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
  return vectors * size(model->weight_count()) * sizeof(double) +
         size(settings.iterations) * sizeof(Iteration);
}

std::span<const Field<Iteration>> Iteration::fields() {
  using I = Iteration;
  static constexpr auto fields = std::to_array<Field<I>>({
      {"iteration", &I::iteration},
      {"time_ms", &I::time_ms},
      {"latency_ms", &I::latency_ms},
      {"arrived", &I::arrived},
      {"held_up", &I::held_up},
      {"worker_ms", &I::worker_ms},
      {"bytes", &I::bytes},
      {"exact", &I::exact},
      {"gradient_error", &I::gradient_error},
      {"train_loss", &I::train_loss},
      {"loss", &I::loss},
      {"accuracy", &I::accuracy},
      {"auc", &I::auc},
  });
  return fields;
}

Training train(const TrainPlan& plan, const TrainOptions& options) {
  constexpr std::size_t evaluations = 200;
  const TrainSettings& settings = plan.settings;
  const GradientCode& code = plan.scheme.code;
  const std::size_t size = plan.model->weight_count();
  const Summand partial = [model = plan.model, subsets = code.options().subsets](
                              std::size_t subset, std::span<const double> weights) {
    return model->partial_gradient(subset, subsets, weights);
  };
  const CodedSum sum = coded_sum(code, size, partial);
  const RoundOptions round{.deadline = settings.deadline,
                           .wait_for = plan.scheme.quorum(),
                           .stop_token = options.stop_token,
                           .output_width = code.message_length(size)};

  LocalCluster cluster(plan.cluster, options.single_threaded);
  Nesterov method(size, *settings.step, settings.l2);
  Training training;
  Duration elapsed{};
  for (std::size_t number = 1; number <= settings.iterations && !training.diverged; ++number) {
    const Matrix at = method.ahead();
    const Duration start = cluster.now();
    Outcome outcome = cluster.run(sum.scheme, sum.f, at, round);
    if (outcome.stop_reason == StopReason::cancelled) break;
    if (plan.scheme.dropped > 0) make_up_for_dropped(code, outcome);
    if (outcome.has_answer()) method.descend(outcome.outputs.values());
    const Duration latency = cluster.now() - start;

    Iteration& iteration = training.iterations.emplace_back(
        Iteration{.iteration = static_cast<double>(number),
                  .time_ms = to_ms(elapsed += latency),
                  .latency_ms = to_ms(latency),
                  .arrived = static_cast<double>(outcome.arrived.size()),
                  .held_up = static_cast<double>(outcome.held_up_replies),
                  .worker_ms = to_ms(outcome.cost.worker_time),
                  .bytes = static_cast<double>(outcome.cost.bytes),
                  .exact = outcome.status.front() == Status::exact ? 1.0 : 0.0});
    if (settings.check && outcome.has_answer()) {
      iteration.gradient_error =
          sum_error(outcome.outputs.values(), code.options().subsets,
                    [&](std::size_t subset) { return partial(subset, at.values()); });
    }
    if (number % (1 + (settings.iterations - 1) / evaluations) == 0) {
      evaluate(*plan.model, method.weights(), iteration);
    }
    if (options.observer) options.observer(outcome, iteration);
    training.diverged = !all_finite(method.ahead().values());
  }
  if (!training.iterations.empty()) {
    evaluate(*plan.model, method.weights(), training.iterations.back());
  }
  training.weights = method.weights();
  return training;
}

}  // namespace laggard
