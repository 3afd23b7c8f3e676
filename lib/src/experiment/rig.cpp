#include "experiment/rig.hpp"

#include <utility>

#include <boost/asio/io_context.hpp>

#include "core/prompt_thread.hpp"
#include "round/round.hpp"
#include "runtime/runtime.hpp"

namespace laggard {

Rig::Rig(const ClusterOptions& options, bool single_threaded)
    : context_(std::make_unique<boost::asio::io_context>(1)),
      runtime_(std::make_shared<Runtime>(
          options, context_.get(),
          single_threaded ? Runtime::Threads::loop_only : Runtime::Threads::own)) {}

Rig::~Rig() = default;

Outcome Rig::run(Scheme scheme, Function f, Matrix inputs, RoundOptions options) {
  if (runtime_->options().clock == Clock::wall) ask_for_prompt_wake_ups();  // it is the loop
  std::exception_ptr error;
  Outcome outcome;
  start_round(*runtime_, {std::move(scheme), std::move(f), std::move(inputs), std::move(options)},
              [&](std::exception_ptr thrown, Outcome result) {
                error = std::move(thrown);
                outcome = std::move(result);
              });
  context_->restart();
  context_->run();
  if (error) std::rethrow_exception(error);
  return outcome;
}

Duration Rig::now() const { return runtime_->now(); }

}  // namespace laggard
