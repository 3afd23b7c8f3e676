#pragma once

#include <optional>
#include <set>
#include <string>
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
/// Empty if the scenario has no cases.
[[nodiscard]] std::string case_name(const Place& place);
[[nodiscard]] Place without(Place place, std::string_view axis);

/// One point of one line in the report.
template <class Settings>
struct CellOf {
  /// The scheme, with those of its own options that vary: "letcc, lambda_dec 0.01".
  std::string series;
  /// On every other axis. Cells at one place face the same stragglers.
  Place place;
  /// One, or those to choose the best from.
  std::vector<Settings> candidates;
  std::optional<Metric> best_by;
};
using Cell = CellOf<RunSettings>;

/// The product of each case's axes, less the cells that differ only in an option that their scheme
/// ignores. Throws InputError if there are too many.
template <class Settings = RunSettings>
[[nodiscard]] std::vector<CellOf<Settings>> make_cells(const Scenario& scenario);

/// The scenario's keys that every cell's scheme ignores.
template <class Settings>
[[nodiscard]] std::set<std::string> keys_that_all_ignore(
    const Scenario& scenario, const std::vector<CellOf<Settings>>& cells);

}  // namespace laggard
