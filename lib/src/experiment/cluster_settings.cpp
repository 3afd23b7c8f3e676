#include "experiment/cluster_settings.hpp"

#include <utility>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "delay/fault_model.hpp"

namespace laggard {

ClusterOptions ClusterSettings::cluster_options(std::size_t workers, Delay delay) const {
  return {.workers = workers,
          .delay = std::move(delay),
          .faults = *this,
          .clock = clock,
          .seed = seed,
          .threads = threads.value_or(0),
          .link = *this};
}

void check(const ClusterSettings& s, std::size_t workers) {
  constexpr std::size_t max_threads = 1024;
  check_count("workers", workers);
  require(s.threads != 0U && s.threads <= max_threads, "threads must be from 1 to {}", max_threads);
  require(s.bandwidth >= 0, "bandwidth must be 0 or more, not {}", s.bandwidth);
  require(s.price_hour.value_or(0) >= 0 && s.price_gb.value_or(0) >= 0 && s.watts.value_or(0) >= 0,
          "prices and watts must be 0 or more");
  static_cast<void>(FaultModel(s, workers, s.seed));
}

std::string warning_of_liars(const Faults& faults, std::size_t tolerated) {
  if (faults.lie.kind == Lie::Kind::silent || faults.liars <= tolerated) return {};
  return "there is no defence against this many liars, so an answer may be wrong although it is "
         "marked exact; set --tolerate-liars to at least the number of liars";
}

}  // namespace laggard
