#include "experiment/sweep/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace laggard {
namespace {

struct Line {
  double slope;
  double intercept;
};

/// Fits a least-squares line to the points (ln N, ln y(cell)).
template <class Y>
Line fit(std::span<const CellResult> cells, const std::vector<std::size_t>& members, const Y& y) {
  double sum_x = 0;
  double sum_y = 0;
  double sum_xx = 0;
  double sum_xy = 0;
  for (const std::size_t member : members) {
    const double log_n = std::log(static_cast<double>(cells[member].settings.workers));
    const double log_y = std::log(y(cells[member]));
    sum_x += log_n;
    sum_y += log_y;
    sum_xx += log_n * log_n;
    sum_xy += log_n * log_y;
  }
  const auto n = static_cast<double>(members.size());
  const double slope = (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x * sum_x);
  return {slope, (sum_y - slope * sum_x) / n};
}

std::optional<Bound> bound(std::span<const CellResult> cells,
                           const std::vector<std::size_t>& members) {
  const RunSettings& settings = cells[members.front()].settings;
  const std::optional<ErrorBound>& theorem = description_of(settings).error_bound;
  if (!theorem) return std::nullopt;
  // The theorems cover only the configured losses. There is no bound if more replies were lost, for
  // example to the deadline.
  const CellResult& last = cells[members.back()];
  const auto present = static_cast<double>(last.settings.workers - settings.stragglers);
  if (last["arrived_mean"].value < 0.97 * present * (1 - settings.drop)) return std::nullopt;
  if (settings.stragglers > 0) return Bound{theorem->fixed, -theorem->n_power};
  if (settings.drop == 0 || settings.burst > 0) return std::nullopt;
  const Line line = fit(cells, members, [&](const CellResult& cell) {
    const auto n = static_cast<double>(cell.settings.workers);
    return std::pow(std::log(n), theorem->run_power) / std::pow(n, theorem->n_power);
  });
  return Bound{theorem->probabilistic, line.slope};
}

}  // namespace

Interval difference(const CellResult& cell, const CellResult& baseline, std::string_view metric) {
  std::vector<double> replicates(replicate_count);
  std::ranges::transform(cell.replicates_of(metric), baseline.replicates_of(metric),
                         replicates.begin(), std::minus());
  return interval(cell[metric].value - baseline[metric].value, replicates);
}

std::vector<Difference> differences(std::span<const CellResult> cells) {
  std::vector<Difference> found;
  for (const auto& members : group_by(cells, [](const CellResult& c) { return c.situation; })) {
    for (std::size_t a = 0; a < members.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        for (const char* metric : {"mse", "latency_mean_ms", "latency_p99_ms", "worker_ms_mean"}) {
          found.push_back({members[a], members[b], metric,
                           difference(cells[members[a]], cells[members[b]], metric)});
        }
      }
    }
  }
  return found;
}

std::vector<Slope> slopes(std::span<const CellResult> cells) {
  const auto line_of = [](const CellResult& cell) {
    return std::pair(describe(without(cell.place, "workers")), cell.series);
  };
  std::vector<Slope> found;
  for (const auto& line : group_by(cells, line_of)) {
    for (const std::string_view metric : {"mse", "mse_median"}) {
      std::vector<std::size_t> members = line;
      std::erase_if(members,
                    [&](std::size_t i) { return !(cells[i][metric].value > rounding_mse); });
      if (members.size() < 3) continue;

      const std::size_t row = metric_index(metric);
      std::vector<double> replicates(replicate_count);
      for (std::size_t b = 0; b < replicate_count; ++b) {
        replicates[b] = fit(cells, members, [&](const CellResult& c) {
                          return c.replicates.row(row)[b];
                        }).slope;
      }
      const Line fitted = fit(cells, members, [&](const CellResult& c) { return c[metric].value; });
      found.push_back({members, metric, interval(fitted.slope, replicates), fitted.intercept,
                       bound(cells, members)});
    }
  }
  return found;
}

}  // namespace laggard
