#include "experiment/local_cluster.hpp"

#include <utility>

#include <boost/asio/post.hpp>

#include <laggard/round/async_compute.hpp>

#include "core/prompt_thread.hpp"

namespace laggard {

LocalCluster::LocalCluster(const ClusterOptions& options)
    : base_from_member(std::make_shared<boost::asio::io_context>(1)),
      Cluster(*member, options),
      clock_(options.clock) {}

void LocalCluster::run_loop() {
  if (clock_ == Clock::wall) ask_for_prompt_wake_ups();
  context().restart();
  context().run();
}

void LocalCluster::interrupt(std::function<void()> leave) {
  if (clock_ == Clock::virtual_time) pause();
  boost::asio::post(context(), std::move(leave));
}

Outcome LocalCluster::run(Scheme scheme, Function f, Matrix inputs, RoundOptions options) {
  std::exception_ptr error;
  Outcome outcome;
  async_compute(*this, std::move(scheme), std::move(f), std::move(inputs), std::move(options),
                [&](std::exception_ptr thrown, Outcome result) {
                  error = std::move(thrown);
                  outcome = std::move(result);
                });
  run_loop();
  if (error) std::rethrow_exception(error);
  return outcome;
}

}  // namespace laggard
