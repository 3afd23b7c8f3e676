#include "experiment/run/score.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "core/finite.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace laggard {
namespace {

constexpr double none = std::numeric_limits<double>::quiet_NaN();

std::size_t falsely_exact(const Outcome& outcome, MatrixView exact) {
  std::vector<double> sizes(exact.rows());
  for (std::size_t k = 0; k < exact.rows(); ++k) {
    for (const double value : exact.row(k)) sizes[k] = std::max(sizes[k], std::abs(value));
  }
  // A single-precision `f` may round differently in another call, which shows in an output near 0.
  std::vector<double> sorted = sizes;
  const auto median = sorted.begin() + (std::ssize(sorted) - 1) / 2;
  std::ranges::nth_element(sorted, median);
  const double jitter = 1e-6 * *median;

  std::size_t count = 0;
  for (std::size_t k = 0; k < exact.rows(); ++k) {
    const double slack = exact_within_single * sizes[k] + jitter;
    const auto close = [=](double a, double b) { return std::abs(a - b) <= slack; };
    if (outcome.status[k] == Status::exact &&
        !std::ranges::equal(outcome.outputs.row(k), exact.row(k), close))
      ++count;
  }
  return count;
}

std::size_t longest_run(const Outcome& outcome) {
  std::size_t tasks = 0;
  for (const TaskRecord& record : outcome.timeline)
    tasks = std::max(tasks, record.task + record.count);
  std::vector<bool> replied(tasks);
  for (const Arrival& arrival : outcome.arrived) replied[arrival.task] = true;

  std::size_t longest = 0;
  std::size_t run = 0;
  for (const bool ends_run : replied) longest = std::max(longest, run = ends_run ? 0 : run + 1);
  return longest;
}

}  // namespace

std::span<const Field<RoundScore>> score_fields() {
  static constexpr auto fields = std::to_array<Field<RoundScore>>({LAGGARD_MEMBERS(
      RoundScore, latency_ms, encode_ms, collect_ms, decode_ms, dispatch_ms, queueing_ms,
      compute_ms, transfer_ms, waiting_ms, tasks_started, arrived, failed, held_up, longest_run,
      worker_ms, pool_ms, bytes, modelled_money, modelled_joules, inputs, answered, exact,
      falsely_exact, agreeing, correct, exact_correct, mse, estimated_mse, metric, work,
      approximate, approximate_agreeing, liars, liars_caught, wrongly_accused)});
  return fields;
}

std::ptrdiff_t top_class(std::span<const double> outputs) {
  return std::ranges::max_element(outputs) - outputs.begin();
}

Matrix exact_outputs(const Workload& workload, MatrixView inputs) {
  Matrix exact = Matrix::uninitialized(inputs.rows(), workload.output_width);
  const std::vector<std::vector<double>> all = workload.f.each(inputs);
  for (std::size_t k = 0; k < inputs.rows(); ++k) {
    const std::vector<double>& outputs = all[k];
    require(outputs.size() == exact.cols(), "f returned {} for one input, and {} for another",
            counted(exact.cols(), "value"), outputs.size());
    require(
        all_finite(outputs),
        "f is not finite at an input, number {} of its batch, so no error can be measured there",
        k);
    std::ranges::copy(outputs, exact.row(k).begin());
  }
  return exact;
}

double mean_squared_error(const Decoding& answer, MatrixView exact) {
  const auto answered =
      static_cast<double>(exact.rows() - std::ranges::count(answer.status, Status::missing));
  if (answered == 0) return none;
  std::vector<double> stand_in(exact.cols());
  for (std::size_t k = 0; k < exact.rows(); ++k) {
    if (answer.status[k] == Status::missing) continue;
    for (std::size_t j = 0; j < exact.cols(); ++j) stand_in[j] += answer.outputs(k, j) / answered;
  }
  double sum = 0;
  for (std::size_t k = 0; k < exact.rows(); ++k) {
    const bool missing = answer.status[k] == Status::missing;
    for (std::size_t j = 0; j < exact.cols(); ++j) {
      const double error = (missing ? stand_in[j] : answer.outputs(k, j)) - exact(k, j);
      sum += error * error;
    }
  }
  return sum / static_cast<double>(exact.values().size());
}

RoundScore score(const Outcome& outcome, MatrixView exact, const Batch& batch,
                 const Workload& workload) {
  require(!outcome.has_answer() || outcome.outputs.cols() == exact.cols(),
          "the decoder returned {} for each input, but f returns {}",
          counted(outcome.outputs.cols(), "value"), exact.cols());
  const std::vector<int>& labels = batch.labels;
  const bool classifier = workload.classifier;
  const auto count = [](auto n) { return static_cast<double>(n); };
  RoundScore score{
      .round = outcome.round,
      .stop_reason = outcome.stop_reason,
      .latency_ms = to_ms(outcome.latency),
      .encode_ms = to_ms(outcome.phases.encode),
      .collect_ms = to_ms(outcome.phases.collect),
      .decode_ms = to_ms(outcome.phases.decode),
      .dispatch_ms = to_ms(outcome.phases.dispatch),
      .queueing_ms = to_ms(outcome.phases.queueing),
      .compute_ms = to_ms(outcome.phases.compute),
      .transfer_ms = to_ms(outcome.phases.transfer),
      .waiting_ms = to_ms(outcome.phases.waiting),
      .tasks_started = count(outcome.cost.tasks_started),
      .arrived = count(outcome.arrived.size()),
      .failed = count(outcome.failed.size()),
      .held_up = count(outcome.held_up_replies),
      .longest_run = count(longest_run(outcome)),
      .worker_ms = to_ms(outcome.cost.worker_time),
      .pool_ms = to_ms(outcome.cost.pool_time),
      .bytes = count(outcome.cost.bytes),
      .inputs = count(exact.rows()),
      .answered = count(exact.rows() - std::ranges::count(outcome.status, Status::missing)),
      .exact = count(std::ranges::count(outcome.status, Status::exact)),
      .falsely_exact = count(falsely_exact(outcome, exact)),
      .agreeing = classifier ? 0 : none,
      .correct = labels.empty() ? none : 0,
      .exact_correct = labels.empty() ? none : 0,
      .estimated_mse = outcome.estimated_mse.value_or(none),
      .work = outcome.cost.work,
      .approximate = count(std::ranges::count(outcome.status, Status::approximate)),
  };
  score.mse = mean_squared_error(outcome, exact);
  if (workload.metric && score.answered > 0)
    score.metric = workload.metric(outcome.outputs, exact, batch);

  if (classifier && score.approximate > 0) score.approximate_agreeing = 0;
  for (std::size_t k = 0; classifier && k < exact.rows(); ++k) {
    const auto truth = top_class(exact.row(k));
    const auto answer =
        outcome.status[k] == Status::missing ? -1 : top_class(outcome.outputs.row(k));
    score.agreeing += count(answer == truth);
    if (outcome.status[k] == Status::approximate)
      score.approximate_agreeing += count(answer == truth);
    if (labels.empty()) continue;
    score.correct += count(answer == labels[k]);
    score.exact_correct += count(truth == labels[k]);
  }
  return score;
}

}  // namespace laggard
