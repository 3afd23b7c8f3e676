// The rows that the tables of several commands share, most of which describe the cluster.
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

// These fields are not inherited: each command's settings have their own.
template <class S>
[[nodiscard]] auto table_layout_rows() {
  return std::array{
      row<&S::no_header>("no-header", "",
                         "Read the first row of the input table as data, not as a header",
                         Trait::data),
      row<&S::ignore_columns>(
          "ignore-columns", "A,B",
          "Skip these columns of the input table, given by name or by position from 1",
          Trait::data)};
}

template <class S>
[[nodiscard]] auto memory_row() {
  return row<&S::max_memory, SizeSpelling>(
      "max-memory", "SIZE",
      "Refuse to start work that needs more memory than this, such as 2GB; by\n"
      "default half of the machine's memory",
      Trait::limit | Trait::of_round);
}

}  // namespace laggard
