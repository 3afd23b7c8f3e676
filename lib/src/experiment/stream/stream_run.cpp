#include "experiment/stream/stream_run.hpp"

#include <algorithm>
#include <utility>

#include "core/growing_pool.hpp"
#include "core/thrown_by.hpp"
#include "core/units.hpp"
#include "experiment/local_cluster.hpp"
#include "experiment/run/score.hpp"

namespace laggard {
namespace {

class StreamRun {
 public:
  StreamRun(const StreamPlan& plan, const StreamRunOptions& options)
      : plan_(plan),
        settings_(plan.settings),
        workload_(plan.group.workload),
        options_(options),
        on_wall_(settings_.clock == Clock::wall),
        arrivals_(plan.arrivals),
        tally_(*settings_.requests),
        output_sum_(workload_.output_width),
        scorer_(on_wall_ ? 1 : 0),
        cluster_(plan.group.cluster_options(!on_wall_)),
        stream_(cluster_, stream_code(settings_, plan.group), plan.group.f,
                stream_options(settings_, plan.group)) {}

  StreamFigures run() {
    start_ = cluster_.now() + (on_wall_ ? std::chrono::milliseconds(5) : Duration());
    submit_chunk();
    {
      const std::stop_callback forward(options_.stop_token, [this] { stop(); });
      cluster_.run_loop();
    }
    if (!last_.stats) last_ = reading();
    const StreamStats stats = stream_.stats();
    cluster_.shutdown();
    scorer_.close();
    if (error_) std::rethrow_exception(error_);
    return with_costs(tally_.figures(), stats);
  }

 private:
  /// Consecutive requests, which are submitted together and ahead of their time.
  struct Chunk {
    Batch batch;
    std::size_t first;
    std::vector<Duration> arrivals;
  };
  struct Reading {
    Duration at{};
    std::optional<StreamStats> stats;
  };

  [[nodiscard]] Reading reading() const { return {cluster_.now(), stream_.stats()}; }
  void stop() {
    cluster_.interrupt([this] {
      stopped_ = true;
      cluster_.shutdown();
    });
  }

  void submit_chunk() {
    if (stopped_) return;  // this call was already on its way

    const std::size_t size = std::clamp<std::size_t>(100'000 / workload_.source.width, 1, 256);
    const auto chunk = std::make_shared<Chunk>(
        Chunk{workload_.source.batch(settings_.seed, chunks_++, size), submitted_});
    const Matrix& inputs = chunk->batch.inputs;
    const std::size_t count = std::min(inputs.rows(), plan_.all_requests() - submitted_);
    for (std::size_t k = 0; k < count; ++k)
      chunk->arrivals.push_back(arrivals_.next(*settings_.rate));

    for (std::size_t k = 0; k < count; ++k) {
      const Duration at = start_ + chunk->arrivals[k];
      if (submitted_++ == settings_.warmup) cluster_.call_at(at, [this] { first_ = reading(); });
      try {
        stream_.submit({inputs.row(k).begin(), inputs.row(k).end()}, {.arrival = at},
                       [this, chunk, k](const std::exception_ptr& error, Answer answer) {
                         ended(chunk, k, error, std::move(answer));
                       });
      } catch (const QueueFull&) {
        ended(chunk, k, std::current_exception(), {});
      }
    }

    const Duration last = start_ + chunk->arrivals.back();
    if (submitted_ < plan_.all_requests()) {
      // On the wall clock the next inputs take time to make, so it starts on them early.
      const Duration at = on_wall_ ? start_ + chunk->arrivals.front() : last;
      cluster_.call_at(at, [this] { submit_chunk(); });
    } else {
      cluster_.call_at(last, [this] { last_ = reading(); });
      stream_.close();
    }
  }

  void ended(const std::shared_ptr<Chunk>& chunk, std::size_t k, const std::exception_ptr& error,
             Answer answer) {
    if (answer.stop_reason == StopReason::shutdown) return;
    auto work = [this, chunk, k, error, answer = std::move(answer)] {
      if (error_) return;
      error_ = thrown_by([&] { record(*chunk, k, error, answer); });
      if (error_) stop();
    };
    // Scoring may call f, which on the wall clock would delay other requests.
    on_wall_ ? scorer_.post(std::move(work), max_duration) : work();
  }

  void record(const Chunk& chunk, std::size_t k, const std::exception_ptr& error,
              const Answer& answer) {
    RequestScore score{chunk.first + k, chunk.arrivals[k]};
    try {
      if (error) std::rethrow_exception(error);
    } catch (const QueueFull&) {
      score.refused = true;
    }
    judge(answer, chunk.batch, k, score);
    if (score.request >= settings_.warmup)
      tally_.add(score.request - settings_.warmup, answer, score);
    if (options_.observer) options_.observer(answer, score);
  }

  void judge(const Answer& answer, const Batch& batch, std::size_t k, RequestScore& score) {
    const std::vector<double>& output = answer.output;
    const bool is_fs_own = answer.service_time && settings_.noise == 0 && settings_.liars == 0;
    const Matrix computed =
        is_fs_own ? Matrix() : exact_outputs(workload_, batch.inputs.view().slice(k, 1));
    const std::span<const double> exact = is_fs_own ? output : computed.values();

    // As in a round, a missing output is scored as if it were the mean of the others.
    if (!output.empty()) ++answers_;
    double squares = 0;
    for (std::size_t c = 0; c < exact.size(); ++c) {
      if (!output.empty()) output_sum_[c] += output[c];
      const double error = (output.empty() ? output_sum_[c] / answers_ : output[c]) - exact[c];
      squares += error * error;
    }
    score.squared_error = squares / static_cast<double>(exact.size());
    if (!workload_.classifier) return;
    const auto found = output.empty() ? -1 : top_class(output);
    score.agrees = found == top_class(exact) ? 1 : 0;
    if (!batch.labels.empty()) score.correct = found == batch.labels[k] ? 1 : 0;
  }

  [[nodiscard]] StreamFigures with_costs(StreamFigures figures, const StreamStats& end) const {
    if (!first_.stats) return figures;
    const Cost& before = first_.stats->cost;
    const double requests = figures.requests.value;
    const double answers = requests * figures.answered_share.value;
    const double worker_ms = to_ms(end.cost.worker_time - before.worker_time);
    figures.work_per_input.value = (end.cost.work - before.work) / requests;
    // After the last arrival the workers fall idle, which says nothing of the load.
    figures.utilisation.value =
        to_ms(last_.stats->cost.worker_time - before.worker_time) /
        (to_ms(last_.at - first_.at) * static_cast<double>(settings_.workers));
    if (end.hedge_after) figures.hedge_after_ms.value = to_ms(*end.hedge_after);
    figures.failed_calls.value = static_cast<double>(end.failures - first_.stats->failures);
    figures.modelled_money_per_answer.value =
        settings_.money(worker_ms, static_cast<double>(end.cost.bytes - before.bytes)) / answers;
    figures.modelled_joules_per_answer.value = settings_.joules(worker_ms) / answers;
    return figures;
  }

  const StreamPlan& plan_;
  const StreamSettings& settings_;
  const Workload& workload_;
  const StreamRunOptions& options_;
  const bool on_wall_;

  // The loop's.
  Arrivals arrivals_;
  Duration start_{};
  std::size_t chunks_ = 0;
  std::size_t submitted_ = 0;
  bool stopped_ = false;
  /// At the first arrival that is scored, and at the last.
  Reading first_;
  Reading last_;

  // The scorer's.
  StreamTally tally_;
  std::vector<double> output_sum_;
  double answers_ = 0;
  std::exception_ptr error_;

  GrowingPool scorer_;
  LocalCluster cluster_;
  Stream stream_;
};

}  // namespace

StreamFigures run_stream(const StreamPlan& plan, const StreamRunOptions& options) {
  return StreamRun(plan, options).run();
}

}  // namespace laggard
