#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "experiment/sweep/scenario.hpp"

namespace laggard {

/// A cell's place on one axis.
struct Coordinate {
  std::string axis;
  std::string text;
  /// A number itself, or a time in ms.
  std::optional<double> number;

  friend bool operator==(const Coordinate&, const Coordinate&) = default;
};

using Place = std::vector<Coordinate>;

/// "heavy tail, deadline 20ms".
[[nodiscard]] std::string describe(const Place& place);
[[nodiscard]] Place without(Place place, std::string_view axis);

/// One point of one line in the report.
struct Cell {
  /// The scheme, with those of its own options that vary: "letcc, lambda_dec 0.01".
  std::string series;
  /// On every other axis. Cells at one place face the same stragglers.
  Place place;
  /// One, or those to choose the best from.
  std::vector<RunSettings> candidates;
  std::optional<Metric> best_by;
};

inline constexpr std::size_t max_cells = 5000;

/// A value for each key that is not left to "best".
using Choice = std::vector<std::pair<const Key*, std::string>>;

/// Every choice along a case's axes. Throws InputError if there are far too many.
[[nodiscard]] std::vector<Choice> product(const Scenario& scenario, const Case& one);

/// The product of each case's axes, less the cells that differ only in an option that their scheme
/// ignores. Throws InputError if there are too many.
[[nodiscard]] std::vector<Cell> make_cells(const Scenario& scenario);

/// The scenario's keys that every cell's scheme ignores.
[[nodiscard]] std::set<std::string> unheeded_keys(const Scenario& scenario,
                                                  const std::vector<Cell>& cells);

}  // namespace laggard
