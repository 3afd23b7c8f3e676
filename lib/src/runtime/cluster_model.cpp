#include "runtime/cluster_model.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "core/purpose.hpp"
#include "core/require.hpp"

namespace laggard {
namespace {

const ClusterOptions& checked(const ClusterOptions& options) {
  check_count("workers", options.workers);
  require(options.max_rounds >= 1, "max_rounds must be 1 or more");
  require(!options.single_threaded || options.clock == Clock::virtual_time,
          "single_threaded is for the virtual clock; on the wall clock it would break deadlines");
  const Link& link = options.link;
  require(link.bandwidth >= 0, "bandwidth must be 0 or more, not {}", link.bandwidth);
  require(link.latency >= Duration::zero() && link.latency <= max_duration,
          "the link's latency must be from 0 to a year");
  if (options.delay) options.delay->check_workers(options.workers);
  if (options.comm) options.comm->check_workers(options.workers);
  return options;
}

/// The mean delay, from draws that no round uses. It is never 0, so that tasks' costs count even
/// with no delay.
Duration mean_draw(const ClusterOptions& options) {
  constexpr std::size_t draws = 4096;
  const std::uint64_t seed = RandomStream(0, Purpose::pilot).bits();
  double sum = 0;
  for (std::size_t i = 0; options.delay && i < draws; ++i) {
    sum += static_cast<double>(options.delay->draw({seed, i, i % options.workers}).time.count());
  }
  return std::max<Duration>(scaled(Duration(1), std::max(sum / draws, 0.0)),
                            std::chrono::microseconds(1));
}

}  // namespace

ClusterModel::ClusterModel(const ClusterOptions& cluster)
    : options(checked(cluster)),
      faults(options.faults, options.workers, options.seed),
      network(options.link, faults) {}

Forecast ClusterModel::forecast(double cost, std::size_t values_out, std::size_t values_back,
                                std::size_t worker) {
  if (!mean_draw_) mean_draw_ = mean_draw(options);
  return {.sending = network.sending_time(worker, values_out),
          .working = scaled(*mean_draw_, cost * faults.slowness(worker)),
          .replying = network.sending_time(worker, values_back),
          .latency = network.latency(worker),
          .shared_link = options.link.shared};
}

}  // namespace laggard
