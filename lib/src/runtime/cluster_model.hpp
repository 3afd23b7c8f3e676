#pragma once

#include <cstddef>
#include <optional>

#include <laggard/runtime/cluster.hpp>
#include <laggard/runtime/policy.hpp>

#include "delay/fault_model.hpp"
#include "runtime/network.hpp"

namespace laggard {

/// The conditions that all of a cluster's rounds meet: its delays, faults and links.
class ClusterModel {
 public:
  /// Throws InputError.
  explicit ClusterModel(const ClusterOptions& cluster);
  ClusterModel(const ClusterModel&) = delete;
  ClusterModel& operator=(const ClusterModel&) = delete;

  /// What a task of this cost is expected to take, going by the mean of the delay model.
  [[nodiscard]] Forecast forecast(double cost, std::size_t values_out, std::size_t values_back,
                                  std::size_t worker);

  const ClusterOptions options;
  const FaultModel faults;
  Network network;

 private:
  std::optional<Duration> mean_draw_;
};

}  // namespace laggard
