#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <laggard/round/compute.hpp>

#include "core/setting.hpp"
#include "experiment/cluster_settings.hpp"
#include "round/schemes.hpp"
#include "workloads/workload.hpp"

namespace laggard {

/// Everything that defines a run. The table says what each field means.
struct RunSettings : WorkloadOptions, SchemeOptions, ClusterSettings {
  std::string delay = "exp:5ms";
  double uneven = 0;
  bool worst = false;

  Duration deadline = std::chrono::seconds(1);
  std::optional<std::size_t> wait_for;
  std::optional<double> tolerance;
  Cancel cancel = Cancel::at_stop;

  std::optional<std::size_t> rounds;
  std::size_t warmup = 0;
  std::size_t in_flight = 1;
  std::optional<double> rate;

  [[nodiscard]] static SettingTable<RunSettings> table();

  /// What a search for a scheme needs to know of these settings.
  [[nodiscard]] SchemeSearch scheme_search() const {
    return {.noisy_replies = noise > 0, .bursty_losses = burst > 0 || contiguous};
  }

  /// Whether a round may start on a cluster that is still busy with another.
  [[nodiscard]] bool rounds_overlap() const {
    return in_flight > 1 || rate || cancel != Cancel::at_stop;
  }
  [[nodiscard]] bool rounds_are_independent() const {
    return !rounds_overlap() && !has_session(*this);
  }
};

/// Equal for settings with the same function and inputs.
[[nodiscard]] std::string data_key(const RunSettings& settings);

constexpr auto value_names(StopReason) {
  return std::array{"all", "enough", "wait_for", "tolerance", "deadline", "cancelled", "shutdown"};
}
constexpr auto value_names(Status) { return std::array{"missing", "approximate", "exact"}; }
constexpr auto value_names(TaskRecord::Fate) {
  return std::array{"replied", "failed", "lost", "late", "never_started"};
}

}  // namespace laggard
