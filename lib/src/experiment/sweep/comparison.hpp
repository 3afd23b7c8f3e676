// Comparisons between cells.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "experiment/sweep/results.hpp"

namespace laggard {

/// The metrics of differences, slopes and findings, which need their replicates.
inline constexpr auto compared_metrics = std::to_array<std::string_view>(
    {"mse", "mse_median", "latency_mean_ms", "latency_p99_ms", "worker_ms_mean", "accuracy"});

/// The cell's metric minus the baseline's. It is paired by round, so shared randomness cancels.
[[nodiscard]] Interval difference(const CellResult& cell, const CellResult& baseline,
                                  std::string_view metric);

/// The differences in error, latency and worker time for each pair of cells at the same place.
[[nodiscard]] std::vector<Difference> differences(std::span<const CellResult> cells);

/// The log-log slopes of the mean and median error against N, for each series that has errors at
/// three or more worker counts.
[[nodiscard]] std::vector<Slope> slopes(std::span<const CellResult> cells);

/// The cells' indices, gathered by `key(cell)` in order of first appearance.
template <class Key>
[[nodiscard]] std::vector<std::vector<std::size_t>> group_by(std::span<const CellResult> cells,
                                                             const Key& key) {
  std::map<decltype(key(cells.front())), std::size_t> positions;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t position = positions.emplace(key(cells[i]), groups.size()).first->second;
    groups.resize(positions.size());
    groups[position].push_back(i);
  }
  return groups;
}

}  // namespace laggard
