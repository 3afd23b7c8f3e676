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
  /// Worker time a round, or with prices money an answer.
  std::optional<std::variant<Duration, double>> budget;

  std::optional<std::size_t> max_workers;
  std::optional<Duration> coding_time;

  [[nodiscard]] static SettingTable<Goal> table();

  /// If nothing bounds the error, only exact answers count: a code makes something of one reply.
  [[nodiscard]] bool bounds_error() const { return target_mse || target_agreement; }
  /// The metric that `target_answered` is about.
  [[nodiscard]] const char* answered_metric() const {
    return bounds_error() ? "answered_share" : "exact_share";
  }
  /// If nothing bounds the latency, it is what is minimised. Otherwise the cost is.
  [[nodiscard]] bool wants_speed() const { return !target_p99; }
  /// The budget in milliseconds or in money; infinite if there is none.
  [[nodiscard]] double most_cost() const;
};

/// Throws InputError for a goal that is incomplete, or out of range.
void check(const Goal& goal, std::size_t points, bool priced);

}  // namespace laggard
