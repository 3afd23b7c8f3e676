#include "experiment/run/run.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <boost/asio/io_context.hpp>

#include "core/prompt_thread.hpp"
#include "core/units.hpp"
#include "round/round.hpp"
#include "runtime/lane.hpp"
#include "runtime/runtime.hpp"

namespace laggard {

class Run::Driver {
 public:
  Driver(RunPlan plan, Options options)
      : plan_(std::move(plan)),
        f_(plan_.noisy_f()),
        options_(std::move(options)),
        runtime_(std::make_shared<Runtime>(
            plan_.cluster_options(), &context_,
            options_.single_threaded ? Runtime::Threads::loop_only : Runtime::Threads::own)) {}

  bool advance() {
    if (!has_next()) return false;
    const RunSettings& settings = plan_.settings;
    if (settings.clock == Clock::wall) ask_for_prompt_wake_ups();  // this thread is the loop
    // Where rounds overlap in real time, scoring on the loop would make them late.
    Lane scorer;
    if (settings.clock == Clock::virtual_time || settings.rounds_are_independent()) scorer.close();
    scorer_ = &scorer;

    if (settings.rate) {
      submit_on_schedule(runtime_->now());
    } else {
      for (std::size_t i = 0; i < settings.in_flight && has_next(); ++i) submit();
    }
    {
      const std::stop_callback shut_down(
          stop_.get_token(), [this] { runtime_->loop().post([this] { runtime_->shutdown(); }); });
      context_.restart();
      context_.run();
    }
    scorer.close();

    if (error_) std::rethrow_exception(error_);
    if (!settings.rounds_are_independent()) std::ranges::sort(scores_, {}, &RoundScore::round);
    return has_next();
  }

  [[nodiscard]] const RunPlan& plan() const { return plan_; }
  [[nodiscard]] const std::vector<RoundScore>& scores() const { return scores_; }

 private:
  struct InFlight {
    Batch batch;
    std::vector<Story::Frame> frames;
  };

  [[nodiscard]] bool has_next() const {
    return submitted_ < plan_.rounds() && !stop_.stop_requested();
  }

  void submit(std::optional<Duration> planned = std::nullopt) {
    const RunSettings& settings = plan_.settings;
    const auto flight = std::make_shared<InFlight>(
        InFlight{plan_.workload.source.batch(settings.seed, submitted_++, settings.points)});
    RoundOptions options = plan_.round_options();
    if (options_.listener) {
      options.subscriber = [flight](const Refinement& so_far) {
        flight->frames.push_back({so_far});
      };
    }
    start_round(
        *runtime_, {plan_.scheme, f_, flight->batch.inputs, std::move(options)},
        [this, flight](std::exception_ptr error, Outcome outcome) {
          if (!plan_.settings.rounds_are_independent() && !plan_.settings.rate && has_next()) {
            submit();
          }
          scorer_->post([this, flight, error = std::move(error), outcome = std::move(outcome)] {
            record(*flight, error, outcome);
          });
        },
        planned);
  }

  /// Round r is planned for r / rate after the first, and its latency counts from then.
  void submit_on_schedule(Duration first) {
    const Duration planned = first + scaled(std::chrono::seconds(1),
                                            static_cast<double>(submitted_) / *plan_.settings.rate);
    runtime_->set_alarm(planned, [this, first, planned] {
      if (has_next()) submit(planned);
      if (has_next()) submit_on_schedule(first);
    });
  }

  void record(InFlight& flight, const std::exception_ptr& error, const Outcome& outcome) {
    try {
      if (error) std::rethrow_exception(error);
      if (outcome.stop_reason == StopReason::shutdown) return;
      const Matrix exact = exact_outputs(plan_.workload, flight.batch.inputs);
      RoundScore& scored =
          scores_.emplace_back(score(outcome, exact, flight.batch, plan_.workload));
      scored.modelled_money = plan_.settings.money(scored.worker_ms, scored.bytes);
      scored.modelled_joules = plan_.settings.joules(scored.worker_ms);
      if (options_.observer) options_.observer(outcome, scored);
      if (options_.listener) tell({flight.batch, exact, outcome, std::move(flight.frames)});
    } catch (...) {
      if (!error_) error_ = std::current_exception();
      stop_.request_stop();
    }
  }

  void tell(Story story) const {
    const Outcome& outcome = story.outcome;
    if (outcome.has_answer()) {
      std::erase_if(story.frames,
                    [&](const auto& frame) { return frame.replies >= outcome.arrived.size(); });
      // An estimate on the wall clock is a little later than its reply.
      const Duration at = std::max(outcome.arrived.back().at,
                                   story.frames.empty() ? Duration() : story.frames.back().at);
      story.frames.push_back({{outcome, std::min(at, outcome.latency), outcome.arrived.size(),
                               outcome.estimated_mse}});
    }
    for (Story::Frame& frame : story.frames) frame.mse = mean_squared_error(frame, story.exact);
    options_.listener(story);
  }

  RunPlan plan_;
  Function f_;
  Options options_;
  /// Requested by the caller, or by the first error.
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> forward_stop_{options_.stop_token,
                                                          [this] { stop_.request_stop(); }};
  boost::asio::io_context context_{1};
  std::shared_ptr<Runtime> runtime_;
  std::size_t submitted_ = 0;

  Lane* scorer_ = nullptr;
  std::vector<RoundScore> scores_;
  std::exception_ptr error_;
};

Run::Run(RunPlan plan, Options options)
    : driver_(std::make_unique<Driver>(std::move(plan), std::move(options))) {}
Run::Run(Run&&) noexcept = default;
Run::~Run() = default;

bool Run::advance() { return driver_->advance(); }
const RunPlan& Run::plan() const { return driver_->plan(); }
const std::vector<RoundScore>& Run::scores() const { return driver_->scores(); }

std::vector<RoundScore> run_to_end(RunPlan plan, Run::Options options) {
  Run run(std::move(plan), std::move(options));
  while (run.advance()) {
  }
  return run.scores();
}

void run_interleaved(std::vector<Run>& runs, const std::function<void()>& after_turn) {
  for (bool more = true; more; after_turn()) {
    more = false;
    for (Run& run : runs) more = run.advance() || more;
  }
}

}  // namespace laggard
