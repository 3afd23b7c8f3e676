// The table of metrics.
#include "experiment/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace laggard {

double Metric::operator()(std::span<const RoundScore> rounds) const {
  if (kind == Kind::percentile) return percentile(values_of(rounds, field), share);
  double sum = 0;
  double total = 0;
  for (const RoundScore& round : rounds) {
    if (std::isnan(round.*field)) continue;
    const double weight = kind == Kind::weighted_mean ? round.inputs : 1;
    sum += weight * (round.*field);
    total += per != nullptr ? round.*per : weight;
  }
  return total > 0 ? sum / total : std::nan("");
}

std::span<const Metric> all_metrics() {
  using S = RoundScore;
  using enum Metric::Kind;
  static constexpr auto metrics = std::to_array<Metric>({
      {"arrived_mean", ratio, &S::arrived},
      {"longest_run_mean", ratio, &S::longest_run},
      {"answered_share", ratio, &S::answered, &S::inputs},
      {"exact_share", ratio, &S::exact, &S::inputs},
      {"mse", weighted_mean, &S::mse},
      {"mse_median", percentile, &S::mse, nullptr, 0.5},
      {"mse_p99", percentile, &S::mse, nullptr, 0.99},
      {"estimated_mse", weighted_mean, &S::estimated_mse},
      {"agreement", ratio, &S::agreeing, &S::inputs},
      {"accuracy", ratio, &S::correct, &S::inputs},
      {"exact_accuracy", ratio, &S::exact_correct, &S::inputs},
      {"relative_accuracy", ratio, &S::correct, &S::exact_correct},
      {"latency_mean_ms", ratio, &S::latency_ms},
      {"latency_p50_ms", percentile, &S::latency_ms, nullptr, 0.5},
      {"latency_p90_ms", percentile, &S::latency_ms, nullptr, 0.9},
      {"latency_p99_ms", percentile, &S::latency_ms, nullptr, 0.99},
      {"latency_max_ms", percentile, &S::latency_ms, nullptr, 1},
      {"tasks_mean", ratio, &S::tasks_started},
      {"worker_ms_mean", ratio, &S::worker_ms},
      {"bytes_mean", ratio, &S::bytes},
      {"held_up_share", ratio, &S::held_up, &S::tasks_started},
  });
  return metrics;
}

Metric metric(std::string_view name) { return find_named(all_metrics(), "metric", name); }

std::size_t failed_rounds(std::span<const RoundScore> rounds) {
  return std::ranges::count(rounds, 0.0, &RoundScore::arrived);
}

double percentile(std::vector<double> values, double share) {
  if (values.empty()) return std::nan("");
  // The nudge keeps 0.99 × 100, which rounds to just over 99, at rank 99.
  const double rank = std::ceil(share * static_cast<double>(values.size()) - 1e-9);
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(std::max(rank, 1.0)) - 1;
  std::ranges::nth_element(values, nth);
  return *nth;
}

std::vector<double> values_of(std::span<const RoundScore> rounds, double RoundScore::*field) {
  std::vector<double> values;
  values.reserve(rounds.size());
  for (const RoundScore& round : rounds) {
    if (!std::isnan(round.*field)) values.push_back(round.*field);
  }
  return values;
}

}  // namespace laggard
