// What a sweep found.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/run/bootstrap.hpp"
#include "experiment/sweep/cells.hpp"

namespace laggard {

/// One round's tasks, for the report to draw.
struct Timeline {
  StopReason stop_reason = StopReason::all;
  Duration stopped{};
  std::vector<TaskRecord> tasks;
};

inline constexpr std::size_t most_timeline_places = 12;
inline constexpr std::size_t most_timeline_workers = 2000;

/// A cell's bootstrap replicates of each of all_metrics().
class Replicates {
 public:
  Replicates() = default;
  Replicates(const Matrix& all) {
    for (std::size_t i = 0; i < all.rows(); ++i) {
      rows_.emplace(i, std::vector(all.row(i).begin(), all.row(i).end()));
    }
  }

  [[nodiscard]] std::span<double> row(std::size_t metric) { return rows_.at(metric); }
  [[nodiscard]] std::span<const double> row(std::size_t metric) const { return rows_.at(metric); }

  /// Frees the other metrics' replicates, which are most of a short run's memory.
  void keep_only(std::span<const std::string_view> metrics) {
    std::erase_if(rows_, [&](const auto& entry) {
      return std::ranges::count(metrics, all_metrics()[entry.first].name) == 0;
    });
  }

 private:
  std::map<std::size_t, std::vector<double>> rows_;
};

struct CellResult {
  std::string series;
  Place place;
  /// The index of `place` among the sweep's distinct places.
  std::size_t situation = 0;
  /// The settings, with each "best" key set to its chosen value.
  RunSettings settings;
  std::string data;
  /// The scheme that `auto` picked; empty for other schemes.
  std::string picked;

  std::vector<RoundScore> rounds;
  /// In the order of all_metrics().
  std::vector<Interval> metrics;
  Replicates replicates;

  std::optional<Timeline> timeline;
  std::vector<std::string> warnings;

  [[nodiscard]] const Interval& operator[](std::string_view metric) const {
    return metrics[metric_index(metric)];
  }
  [[nodiscard]] std::span<const double> replicates_of(std::string_view metric) const {
    return replicates.row(metric_index(metric));
  }
};

/// A cell's metric minus that of another cell at the same place.
struct Difference {
  std::size_t cell = 0;
  std::size_t baseline = 0;
  std::string_view metric;
  Interval interval;
};

/// A published bound on the error, as a function of N.
struct Bound {
  std::string text;
  /// The slope of a log-log line fitted to the bound, including its log factors, over the same N.
  double slope = 0;
};

/// The line ln(metric) = intercept + slope · ln N through one series.
struct Slope {
  std::vector<std::size_t> cells;
  std::string_view metric;
  Interval slope;
  double intercept = 0;
  std::optional<Bound> bound;
};

struct Finding {
  std::string where;
  std::string text;
};

struct Results {
  Scenario scenario;
  std::vector<CellResult> cells;
  std::vector<Difference> differences;
  std::vector<Slope> slopes;
  std::vector<Finding> findings;
  /// Warnings that are not specific to one cell.
  std::vector<std::string> warnings;
};

}  // namespace laggard
