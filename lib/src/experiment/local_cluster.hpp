#pragma once

#include <memory>

#include <boost/utility/base_from_member.hpp>

#include <laggard/round/compute.hpp>

namespace laggard {

/// A cluster whose event loop runs on the calling thread, which saves a thread switch per round.
/// Its context is in a base class, so that it is made before the cluster and outlives it.
class LocalCluster : boost::base_from_member<std::shared_ptr<boost::asio::io_context>>,
                     public Cluster {
 public:
  explicit LocalCluster(const ClusterOptions& options);

  /// Runs the loop until no round and no `call_at` is left.
  void run_loop();
  /// Has the loop call `leave` before the next event, and holds virtual time for good. Any thread
  /// may
  /// call this.
  void interrupt(std::function<void()> leave);
  /// Runs one round to its end, like `compute`.
  [[nodiscard]] Outcome run(Scheme scheme, Function f, Matrix inputs, RoundOptions options);

 private:
  Clock clock_;
};

}  // namespace laggard
