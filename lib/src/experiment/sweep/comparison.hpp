// Cells set against one another.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "experiment/sweep/results.hpp"

namespace laggard {

/// Paired by round, so the luck that both cells shared cancels.
[[nodiscard]] Interval difference(const CellResult& cell, const CellResult& baseline,
                                  std::string_view metric);

/// Of error, latency and worker time, for each pair of cells at one place.
[[nodiscard]] std::vector<Difference> differences(std::span<const CellResult> cells);

/// Of the mean and median error, for each series with errors at three or more numbers of workers.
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
