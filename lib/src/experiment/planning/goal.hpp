#pragma once

#include <cstddef>
#include <optional>
#include <variant>

#include <laggard/core/duration.hpp>

#include "core/setting.hpp"

namespace laggard {

/// What rounds must achieve, and the bounds of the search. The table says what each field means.
struct Goal {
  std::optional<double> target_mse;
  std::optional<double> target_agreement;
  std::optional<double> target_answered;
  std::optional<Duration> target_p99;
  /// Worker time per round or, if prices are set, money per answer.
  std::optional<std::variant<Duration, double>> budget;

  std::optional<std::size_t> max_workers;
  std::optional<Duration> coding_time;

  [[nodiscard]] static SettingTable<Goal> table();

  /// Whether the goal limits the error. If not, only exact answers count as answered, because a
  /// code can give an approximate answer from a single reply.
  [[nodiscard]] bool bounds_error() const { return target_mse || target_agreement; }
  /// The metric that `target_answered` is about.
  [[nodiscard]] const char* answered_metric() const {
    return bounds_error() ? "answered_share" : "exact_share";
  }
  /// Whether the search minimises latency, as it does with no target p99. Otherwise it minimises
  /// cost.
  [[nodiscard]] bool wants_speed() const { return !target_p99; }
  /// The budget in milliseconds or in money; infinite if there is none.
  [[nodiscard]] double most_cost() const;
};

/// Throws InputError for a goal that is incomplete, or out of range.
void check(const Goal& goal, std::size_t points, bool priced);

}  // namespace laggard
