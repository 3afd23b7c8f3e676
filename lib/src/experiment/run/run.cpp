#include "experiment/run/run.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <laggard/round/async_compute.hpp>

#include "core/growing_pool.hpp"
#include "core/units.hpp"
#include "experiment/local_cluster.hpp"

namespace laggard {

class Run::Driver {
 public:
  Driver(RunPlan plan, Options options)
      : plan_(std::move(plan)),
        options_(std::move(options)),
        cluster_(plan_.cluster_options(options_.single_threaded)) {}

  bool advance() {
    if (!has_next()) return false;
    const RunSettings& settings = plan_.settings;
    // If rounds overlap in real time, scoring on the event loop would delay them, so use another
    // thread.
    GrowingPool scorer(settings.clock == Clock::wall && settings.rounds_overlap() ? 1 : 0);
    scorer_ = &scorer;

    if (settings.rate) {
      submit_on_schedule(cluster_.now());
    } else {
      for (std::size_t i = 0; i < settings.in_flight && has_next(); ++i) submit();
    }
    {
      // A shutdown would wait for the open rounds' decodings, of which no score is wanted.
      const std::stop_callback leave(
          stop_.get_token(), [this] { cluster_.interrupt([this] { cluster_.context().stop(); }); });
      cluster_.run_loop();
    }
    scorer.close();

    if (error_) std::rethrow_exception(error_);
    if (settings.rounds_overlap()) std::ranges::sort(scores_, {}, &RoundScore::round);
    return has_next();
  }

  [[nodiscard]] const RunPlan& plan() const { return plan_; }
  [[nodiscard]] const std::vector<RoundScore>& scores() const { return scores_; }

 private:
  struct PendingRound {
    Batch batch;
    std::vector<RoundReplay::Frame> frames;
  };

  [[nodiscard]] bool has_next() const {
    return submitted_ < plan_.all_rounds() && !stop_.stop_requested();
  }

  void submit(std::optional<Duration> planned = std::nullopt) {
    const RunSettings& settings = plan_.settings;
    const auto pending = std::make_shared<PendingRound>(
        PendingRound{plan_.workload.source.batch(settings.seed, submitted_++, settings.points)});
    RoundOptions options = plan_.round_options();
    options.submitted = planned;
    options.session = session_;
    if (options_.listener) {
      options.keep_replies = true;
      options.subscriber = [pending](const Refinement& so_far) {
        pending->frames.push_back({so_far});
      };
    }
    async_compute(
        cluster_, plan_.scheme, plan_.f, pending->batch.inputs, std::move(options),
        [this, pending](std::exception_ptr error, Outcome outcome) {
          if (plan_.settings.rounds_overlap() && !plan_.settings.rate && has_next()) {
            submit();
          }
          scorer_->post([this, pending, error = std::move(error), outcome = std::move(outcome)] {
            record(*pending, error, outcome);
          });
        });
  }

  /// Round r is planned for r / rate after the first, and its latency counts from then.
  void submit_on_schedule(Duration first) {
    const Duration planned = first + scaled(std::chrono::seconds(1),
                                            static_cast<double>(submitted_) / *plan_.settings.rate);
    cluster_.call_at(planned, [this, first, planned] {
      if (has_next()) submit(planned);
      if (has_next()) submit_on_schedule(first);
    });
  }

  void record(PendingRound& pending, const std::exception_ptr& error, const Outcome& outcome) {
    try {
      if (error) std::rethrow_exception(error);
      const auto began = std::chrono::steady_clock::now();
      const Matrix exact = exact_outputs(plan_.workload, pending.batch.inputs);
      const Duration computing = std::chrono::steady_clock::now() - began;
      RoundScore scored = score(outcome, exact, pending.batch, plan_.workload);
      scored.host = {to_ms(outcome.real_decoding_time), to_ms(computing) / scored.inputs};
      if (plan_.settings.liars + plan_.settings.tolerate_liars > 0) score_suspects(outcome, scored);
      scored.modelled_money = plan_.settings.money(scored.worker_ms, scored.bytes);
      scored.modelled_joules = plan_.settings.joules(scored.worker_ms);
      if (outcome.round >= plan_.settings.warmup) scores_.push_back(scored);
      if (options_.observer) options_.observer(outcome, scored);
      if (options_.listener)
        send_replay({pending.batch, exact, outcome, std::move(pending.frames)});
    } catch (...) {
      if (!error_) error_ = std::current_exception();
      stop_.request_stop();
    }
  }

  void send_replay(RoundReplay replay) const {
    const Outcome& outcome = replay.outcome;
    if (outcome.has_answer()) {
      std::erase_if(replay.frames,
                    [&](const auto& frame) { return frame.replies >= outcome.arrived.size(); });
      // On the wall clock, a frame is computed slightly after its reply arrives. Keep the last
      // frame in time order.
      const Duration at = std::max(outcome.arrived.back().at,
                                   replay.frames.empty() ? Duration() : replay.frames.back().at);
      replay.frames.push_back({{outcome, std::min(at, outcome.latency), outcome.arrived.size(),
                                outcome.estimated_mse}});
    }
    for (RoundReplay::Frame& frame : replay.frames)
      frame.mse = mean_squared_error(frame, replay.exact);
    options_.listener(replay);
  }

  RunPlan plan_;
  Options options_;
  /// Requested by the caller, or by the first error.
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> forward_stop_{options_.stop_token,
                                                          [this] { stop_.request_stop(); }};
  std::shared_ptr<Session> session_ = make_session(plan_.settings);
  LocalCluster cluster_;
  std::size_t submitted_ = 0;

  GrowingPool* scorer_ = nullptr;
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

std::vector<RoundScore> simulate(RunPlan plan, Run::Options options) {
  options.single_threaded = true;
  std::vector<RoundScore> scores = run_to_end(std::move(plan), options);
  throw_if_stopped(options.stop_token);
  return scores;
}

void run_interleaved(std::vector<Run>& runs, const std::function<void()>& after_turn) {
  for (bool more = true; more; after_turn()) {
    more = false;
    for (Run& run : runs) more = run.advance() || more;
  }
}

}  // namespace laggard
