#include "experiment/train/train_summary.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "experiment/moments.hpp"

namespace laggard {

std::span<const Field<TrainSummary>> TrainSummary::fields() {
  static constexpr auto fields = std::to_array<Field<TrainSummary>>({LAGGARD_MEMBERS(
      TrainSummary, iterations, approximate_iterations, failed_iterations, time_ms, iteration_ms,
      iteration_se_ms, train_loss, loss, accuracy, auc, gradient_error_max, worker_ms, bytes,
      modelled_money, modelled_joules, liars_caught_share, wrongly_accused_mean)});
  return fields;
}

TrainSummary summarize(std::span<const Iteration> iterations, const Prices& prices) {
  if (iterations.empty()) return {};
  Moments latency;
  for (const Iteration& iteration : iterations) latency.add(iteration.latency_ms);
  const std::vector<double> errors = values_of(iterations, &Iteration::gradient_error);
  const auto failed = static_cast<double>(std::ranges::count(iterations, 0.0, &Iteration::arrived));
  const double worker_ms = total(iterations, &Iteration::worker_ms);
  const double bytes = total(iterations, &Iteration::bytes);
  const Iteration& last = iterations.back();
  return {.iterations = last.iteration,
          .approximate_iterations = last.iteration - total(iterations, &Iteration::exact) - failed,
          .failed_iterations = failed,
          .time_ms = last.time_ms,
          .iteration_ms = latency.mean(),
          .iteration_se_ms = latency.standard_error(),
          .train_loss = last.train_loss,
          .loss = last.loss,
          .accuracy = last.accuracy,
          .auc = last.auc,
          .gradient_error_max = errors.empty() ? NAN : std::ranges::max(errors),
          .worker_ms = worker_ms,
          .bytes = bytes,
          .modelled_money = prices.money(worker_ms, bytes),
          .modelled_joules = prices.joules(worker_ms),
          .liars_caught_share =
              total(iterations, &Iteration::liars_caught) / total(iterations, &Iteration::liars),
          .wrongly_accused_mean =
              std::isnan(last.wrongly_accused)
                  ? NAN
                  : total(iterations, &Iteration::wrongly_accused) / last.iteration};
}

std::string scheme_label(const TrainPlan& plan) {
  const GradientCode::Options& code = plan.scheme.code.options();
  return fmt::format("{} ({}, {}, {})", plan.settings.scheme, code.load,
                     code.tolerate + plan.scheme.dropped, code.split);
}

}  // namespace laggard
