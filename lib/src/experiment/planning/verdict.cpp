#include "experiment/planning/verdict.hpp"

#include <algorithm>

namespace laggard {

Variation variation_of(const Metric& metric, std::span<const RoundScore> rounds) {
  const double mean = metric(rounds);
  double squares = 0;
  double total = 0;
  for (const RoundScore& round : rounds) {
    const auto [part, whole] = metric.term(round);
    squares += (part - mean * whole) * (part - mean * whole);
    total += whole;
  }
  return {mean, std::sqrt(squares * static_cast<double>(rounds.size())) / total};
}

GoalChecker::GoalChecker(const Goal& goal, std::size_t points)
    : unanswered_mse_(100 * goal.target_mse.value_or(0)) {
  const auto add_share = [&](std::string_view name, std::optional<double> share) {
    if (!share) return;
    const double allowed = std::max(1 - *share, 1e-9);
    targets_.push_back({metric(name), allowed});
    const double thousands = std::round(0.05 / (allowed * static_cast<double>(points)));
    run_rounds_ = std::max(run_rounds_, 1000 * static_cast<std::size_t>(std::min(thousands, 5.0)));
  };
  if (goal.target_mse) targets_.push_back({metric("mse"), *goal.target_mse});
  add_share("agreement", goal.target_agreement);
  add_share(goal.answered_metric(), goal.target_answered);
}

LimitUsage GoalChecker::usage(Variation figure, double allowed, std::size_t rounds,
                              double caution) const {
  if (!std::isfinite(figure.mean + figure.deviation)) return {HUGE_VAL, HUGE_VAL};
  const double deviation = figure.deviation / allowed;
  const double mean = figure.mean / allowed;
  const double bound =
      mean + caution * deviation * std::sqrt(1.5 / static_cast<double>(run_rounds_));
  const double doubt = 2.5 * deviation / std::sqrt(static_cast<double>(rounds));
  return {mean, bound, std::abs(bound - 1) > doubt};
}

LimitUsage GoalChecker::quality(std::vector<RoundScore> rounds, double caution) const {
  for (RoundScore& round : rounds) {
    if (std::isnan(round.mse)) round.mse = unanswered_mse_;
  }
  LimitUsage worst;
  for (const auto& [metric, allowed] : targets_) {
    Variation loss = variation_of(metric, rounds);
    if (metric.more_is_better()) loss.mean = 1 - loss.mean;
    const LimitUsage one = usage(loss, allowed, rounds.size(), caution);
    if (one.bound > worst.bound) worst = one;
  }
  return worst;
}

}  // namespace laggard
