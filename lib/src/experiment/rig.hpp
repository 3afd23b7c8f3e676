#pragma once

#include <memory>

#include <laggard/round/compute.hpp>

namespace laggard {

/// A cluster for one round at a time, whose event loop is the calling thread.
class Rig {
 public:
  /// `single_threaded` puts `f` and the codes on that thread too. It is for the virtual clock.
  explicit Rig(const ClusterOptions& options, bool single_threaded = false);
  ~Rig();

  /// As `compute`.
  [[nodiscard]] Outcome run(Scheme scheme, Function f, Matrix inputs, RoundOptions options);
  [[nodiscard]] Duration now() const;

 private:
  std::unique_ptr<boost::asio::io_context> context_;
  std::shared_ptr<Runtime> runtime_;
};

}  // namespace laggard
