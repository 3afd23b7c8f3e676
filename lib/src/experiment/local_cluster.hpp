#pragma once

#include <memory>

#include <laggard/round/compute.hpp>

namespace laggard {

/// Holds a LocalCluster's context in a base class, so that it is made before the cluster and
/// outlives it.
struct ContextHolder {
  std::shared_ptr<boost::asio::io_context> held_context;
};

/// A cluster whose event loop runs on the calling thread, which saves a thread switch per round.
class LocalCluster : private ContextHolder, public Cluster {
 public:
  /// `single_threaded` overrides `options.single_threaded`.
  LocalCluster(ClusterOptions options, bool single_threaded);

  /// Runs the loop until no round and no `call_at` is left.
  void run_loop();
  /// Runs one round to its end, like `compute`.
  [[nodiscard]] Outcome run(Scheme scheme, Function f, Matrix inputs, RoundOptions options);

 private:
  Clock clock_;
};

}  // namespace laggard
