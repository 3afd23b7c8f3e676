#pragma once

#include <cstddef>
#include <optional>
#include <variant>

#include <laggard/core/duration.hpp>

#include "core/setting.hpp"

namespace laggard {

/// A limit on `work_per_input`. 100% is one call of `f` for each input.
struct WorkShare {
  double percent = 100;
};

/// Work that is above its limit by only this factor is rounding error, and is within the limit.
inline constexpr double work_rounding = 1 + 1e-9;

/// Worker time per round, money per answer if prices are set, or a share of work.
using Budget = std::variant<Duration, double, WorkShare>;

/// What rounds must achieve, and the bounds of the search. The table says what each field means.
struct Goal {
  std::optional<double> target_mse;
  std::optional<double> target_agreement;
  std::optional<double> target_answered;
  std::optional<Duration> target_p99;
  std::optional<Budget> budget;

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
  /// The budget in milliseconds or in money; infinite if there is none, or it is a share.
  [[nodiscard]] double most_cost() const;
  /// The most `work_per_input`, if the budget is a share.
  [[nodiscard]] std::optional<double> most_work() const;
};

/// Throws InputError for a goal that is incomplete, or out of range.
void check(const Goal& goal, std::size_t points, bool priced);

}  // namespace laggard
