#include "experiment/local_cluster.hpp"

#include <utility>

#include <laggard/round/async_compute.hpp>

#include "core/prompt_thread.hpp"

namespace laggard {
namespace {

const ClusterOptions& with_threading(ClusterOptions& options, bool single_threaded) {
  options.single_threaded = single_threaded;
  return options;
}

}  // namespace

LocalCluster::LocalCluster(ClusterOptions options, bool single_threaded)
    : ContextHolder{std::make_shared<boost::asio::io_context>(1)},
      Cluster(*held_context, with_threading(options, single_threaded)),
      clock_(options.clock) {}

void LocalCluster::run_loop() {
  if (clock_ == Clock::wall) ask_for_prompt_wake_ups();
  context().restart();
  context().run();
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
