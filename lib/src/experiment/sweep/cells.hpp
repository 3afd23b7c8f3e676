#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/sweep/scenario.hpp"

namespace laggard {

/// A cell's place on one axis.
struct Coordinate {
  std::string axis;
  std::string text;
  /// The value as a number, if it is numeric. Times are in milliseconds.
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
  /// The cell's position on the remaining axes. Cells at the same place face the same stragglers.
  Place place;
  /// The cell's settings. If `best_by` is set, there can be several, and the best is chosen.
  std::vector<Settings> candidates;
  std::optional<Metric> best_by;
};
using Cell = CellOf<RunSettings>;

/// Makes a cell for each combination of each case's axes. Cells that differ only in an option that
/// their scheme ignores are merged. Throws InputError if there are too many.
template <class Settings = RunSettings>
[[nodiscard]] std::vector<CellOf<Settings>> make_cells(const Scenario& scenario);

}  // namespace laggard
