// The setting rows for ClusterSettings, which any derived struct can add to its table.
#pragma once

#include "core/setting_rows.hpp"
#include "experiment/cluster_settings.hpp"

namespace laggard {

inline constexpr auto delay_forms =
    "const:TIME, uniform:LOW,HIGH, exp:MEAN, shifted-exp:SHIFT,MEAN,\n"
    "lognormal:MEDIAN,SIGMA, pareto:MIN,SHAPE, weibull:SCALE,SHAPE\n"
    "or trace:FILE";

inline constexpr Traits fault_traits = Trait::stragglers | Trait::of_cluster;

[[nodiscard]] SettingTable<ClusterSettings> straggler_rows();
[[nodiscard]] SettingTable<ClusterSettings> running_rows();
[[nodiscard]] SettingTable<ClusterSettings> price_rows();

template <class S>
[[nodiscard]] auto memory_row() {
  return row<&S::max_memory, SizeSpelling>(
      "max-memory", "SIZE",
      "Refuse to start work that needs more memory than this, such as 2GB; by\n"
      "default half of the machine's memory",
      Trait::limit | Trait::of_round);
}

}  // namespace laggard
