// The one path of every round: admit, encode, collect, decode, complete.
#include <laggard/round/compute.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <limits>
#include <mutex>
#include <numeric>
#include <set>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/thrown_by.hpp"
#include "core/units.hpp"
#include "delay/distortion.hpp"
#include "round/accounting.hpp"
#include "round/checked_encoding.hpp"
#include "round/stop_rules.hpp"
#include "runtime/job.hpp"
#include "runtime/runtime.hpp"

namespace laggard {
namespace {

std::vector<Reply> listed(const Replies& replies) {
  std::vector<Reply> list;
  list.reserve(replies.tasks.size());
  for (const std::size_t task : replies.tasks) list.push_back({task, (*replies.values)[task]});
  return list;
}

std::optional<double> mean(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The workers that answered these tasks, each once.
std::vector<std::size_t> workers_of(std::vector<std::size_t> tasks,
                                    std::span<const Arrival> arrived) {
  if (tasks.empty()) return {};
  std::ranges::sort(tasks);
  std::set<std::size_t> workers;
  for (const Arrival& arrival : arrived) {
    if (std::ranges::binary_search(tasks, arrival.task)) workers.insert(arrival.worker);
  }
  return {workers.begin(), workers.end()};
}

/// One call of `async_compute`, from its submission to its handler.
class RoundOperation final : public RoundCoder,
                             public std::enable_shared_from_this<RoundOperation> {
 public:
  RoundOperation(Runtime& runtime, detail::RoundRequest request, detail::RoundCallback callback)
      : runtime_(runtime),
        request_(std::move(request)),
        callback_(std::move(callback)),
        keep_running_(runtime.loop().keep_running()),
        round_(runtime.next_round()),
        submitted_(options().submitted.value_or(runtime.now())) {}

  void start() {
    if (auto error = thrown_by([this] { admit(); })) return complete(std::move(error), {});
    runtime_.submit({.round = round_,
                     .submitted = submitted_,
                     .deadline = submitted_ + options().deadline,
                     .f = by_role(request_.f, options().helper),
                     .reply_width = options().output_width,
                     .cancel_stragglers = options().cancel == Cancel::at_stop,
                     .stop_token = options().stop_token,
                     .coder = shared_from_this()});
  }

 private:
  [[nodiscard]] const RoundOptions& options() const { return request_.options; }
  [[nodiscard]] bool keeps_replies() const { return options().keep_replies || options().session; }

  void admit() {
    const bool has_room = runtime_.enter();
    if (options().on_submit) options().on_submit(round_);
    if (!has_room) {
      throw Error(
          fmt::format("the cluster is overloaded: the rounds in flight are at its max_rounds of {}",
                      runtime_.options().max_rounds));
    }
    require(!runtime_.tenant(),
            "a stream has this cluster's workers; close it first, or make "
            "another cluster for rounds");
    check(options(), request_.scheme.code().workers());
    const Code& code = request_.scheme.code();
    require(code.liars_tolerated() == 0 || code.workers() <= runtime_.options().workers,
            "a defence against liars needs a worker for each task");
    require(submitted_ <= runtime_.now() && submitted_ >= -max_duration,
            "a round cannot have been submitted in the future, or over a year before its cluster; "
            "to submit it later, use call_at");
    require(submitted_ < 200 * max_duration,
            "the virtual clock has run for 200 years; shorten the deadline");
  }

  RoundWork encode() override {
    // Virtual time would stand still for the wait, so there the deadline could never end it.
    AbandonedEncodings& abandoned = runtime_.abandoned_encodings();
    if (!abandoned.begin(ticket_, runtime_.options().clock == Clock::wall)) return {};
    Scheme scheme = request_.scheme;
    Encoding encoding;
    const std::exception_ptr error = thrown_by([&] {
      if (options().session) scheme = options().session->snapshot(scheme);
      encoding = scheme.code().encode(request_.inputs);
    });
    abandoned.end(ticket_);
    if (error) std::rethrow_exception(error);

    std::vector<double> costs = checked_costs(encoding, options().helper.has_value());
    std::optional<Encoding> kept = keeps_replies() ? std::optional(encoding) : std::nullopt;
    TaskList tasks{std::move(encoding.tasks), std::move(costs), encoding.reply_share,
                   std::move(encoding.roles)};
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      double& cost = tasks.costs[task];
      if (options().task_cost) {
        const std::scoped_lock lock(encoding_mutex_);
        if (stopped_) return {};
        cost *= options().task_cost(tasks.input(task));
      }
      require(cost >= 0, "a task's cost must be 0 or more, not {}", cost);
    }

    const std::scoped_lock lock(encoding_mutex_);
    if (stopped_) return {};
    snapshot_ = scheme;
    decoder_ = std::move(encoding.decoder);
    task_width_ = tasks.payloads.cols();
    code_costs_ = std::move(encoding.costs);
    kept_encoding_ = std::move(kept);
    return {std::make_shared<const TaskList>(std::move(tasks)),
            with_stop_rules(scheme.make_policy(), std::move(encoding.quorum), options())};
  }

  [[nodiscard]] Assessment decode(const Replies& replies) const {
    const std::size_t inputs = request_.inputs.rows();
    if (replies.tasks.empty()) {
      return {{.outputs = Matrix(inputs, options().output_width, std::nan("")),
               .status = std::vector(inputs, Status::missing)}};
    }
    return decoder_->assess(listed(replies));
  }

  Estimate estimate(const Replies& replies) noexcept override {
    constexpr double unknown = std::numeric_limits<double>::infinity();
    try {
      using enum Assessment::Advice;
      Assessment assessment = decode(replies);
      const auto advice = assessment.advice;
      Refinement refinement{std::move(assessment), runtime_.now() - submitted_,
                            replies.tasks.size()};
      refinement.estimated_mse = mean(refinement.estimated_errors);
      const Estimate estimate{
          advice == wait ? unknown : refinement.estimated_mse.value_or(unknown),
          std::ranges::count(refinement.status, Status::exact) == std::ssize(refinement.status),
          advice == stop};
      if (options().subscriber) publish(std::move(refinement));
      return estimate;
    } catch (...) {
      return {unknown};  // if the decoder throws again at the stop, the caller gets to see it
    }
  }

  void publish(Refinement refinement) {
    runtime_.call_on_loop([self = shared_from_this(), refinement = std::move(refinement)] {
      const std::scoped_lock lock(self->subscriber_mutex_);
      if (self->completed_ || refinement.replies <= self->published_replies_) return;
      self->published_replies_ = refinement.replies;
      self->options().subscriber(refinement);
    });
  }

  void finish(Collected collected) override {
    stopped_ = true;
    runtime_.abandoned_encodings().stop(ticket_);
    { const std::scoped_lock no_call_is_under_way(encoding_mutex_); }
    Outcome outcome;
    std::exception_ptr error = std::move(collected.error);
    if (!error) error = thrown_by([&] { outcome = outcome_of(std::move(collected)); });
    const std::shared_ptr<Session> session = error ? nullptr : options().session;
    if (session) error = thrown_by([&] { record(outcome, *session); });

    // Virtual time stands still for the learning, and is repeatable only if the next round waits.
    const bool learns_first = runtime_.options().clock == Clock::virtual_time;
    if (session && learns_first) session->learn();
    complete(std::move(error), std::move(outcome));
    if (session && !learns_first) session->learn();
  }

  void record(Outcome& outcome, Session& session) const {
    session.record(outcome);
    if (options().keep_replies) return;
    outcome.encoding.reset();
    outcome.replies = {};
  }

  [[nodiscard]] Outcome outcome_of(Collected collected) {
    // On a busy loop, this is well after the time of the event that stopped the round.
    const Duration decoding_began = runtime_.now() - submitted_;
    const Replies& replies = collected.replies;
    const std::size_t reply_width = replies.tasks.empty()
                                        ? options().output_width
                                        : (*replies.values)[replies.tasks.front()].size();
    const auto really_began = std::chrono::steady_clock::now();
    Assessment assessment = decode(replies);
    std::vector<std::size_t> suspects =
        workers_of(std::move(assessment.suspects), collected.arrived);
    Outcome outcome{std::move(assessment)};
    outcome.real_decoding_time = std::chrono::steady_clock::now() - really_began;
    outcome.suspects = std::move(suspects);
    const ClusterOptions& cluster = runtime_.options();
    outcome.liars = draw_liars(cluster.faults, cluster.workers, cluster.seed, round_);
    outcome.round = round_;
    outcome.clock = runtime_.options().clock;
    outcome.stop_reason = collected.reason;
    outcome.estimated_mse = mean(outcome.estimated_errors);
    outcome.cost =
        cost_of(collected.timeline, task_width_, reply_width, options().cancel, code_costs_);
    outcome.arrived = std::move(collected.arrived);
    outcome.failed = std::move(collected.failed);
    outcome.timeline = std::move(collected.timeline);
    outcome.repeated_replies = collected.repeated;
    outcome.held_up_replies = collected.held_up;
    if (keeps_replies()) {
      outcome.encoding = std::move(kept_encoding_);
      outcome.replies = Matrix::uninitialized(outcome.arrived.size(), reply_width);
      for (std::size_t row = 0; const Arrival& arrival : outcome.arrived) {
        std::ranges::copy((*replies.values)[arrival.task], outcome.replies.row(row++).begin());
      }
    }
    outcome.submitted = submitted_;
    outcome.phases = phases_of(outcome.timeline, collected.started, decoding_began);
    outcome.latency = runtime_.now() - submitted_;
    return outcome;
  }

  void complete(std::exception_ptr error, Outcome outcome) {
    runtime_.leave();
    runtime_.call_on_loop([self = shared_from_this(), error = std::move(error),
                           outcome = std::move(outcome),
                           posted = std::chrono::steady_clock::now()]() mutable {
      const auto keep_running = std::move(self->keep_running_);
      std::unique_lock lock(self->subscriber_mutex_);
      self->completed_ = true;
      lock.unlock();
      // The caller has waited for the loop too.
      if (outcome.clock == Clock::wall)
        outcome.latency += std::chrono::steady_clock::now() - posted;
      outcome.phases.decode = outcome.latency - outcome.phases.encode - outcome.phases.collect;
      std::exchange(self->callback_, nullptr)(std::move(error), std::move(outcome));
    });
  }

  /// The runtime waits for its coding threads, but a callback on the loop may outlive it.
  Runtime& runtime_;
  detail::RoundRequest request_;
  detail::RoundCallback callback_;
  EventLoop::Guard keep_running_;
  std::uint64_t round_;
  Duration submitted_;
  AbandonedEncodings::Ticket ticket_{&request_.scheme.code()};

  /// An encoding can outlast its round. It then sets none of these, and calls none of the caller's
  /// functions, which may refer to objects that are gone. The mutex is held during each such call.
  /// It is recursive because a call may shut down a single-threaded cluster, which runs `finish`.
  std::recursive_mutex encoding_mutex_;
  std::atomic<bool> stopped_ = false;
  /// A decoder may refer to its code, which a session may have made for this round alone.
  std::optional<Scheme> snapshot_;
  std::shared_ptr<const Decoder> decoder_;
  std::size_t task_width_ = 0;
  /// Encoding::costs, before `task_cost` scales them.
  std::vector<double> code_costs_;
  std::optional<Encoding> kept_encoding_;

  /// Several threads may run the loop.
  std::mutex subscriber_mutex_;
  std::size_t published_replies_ = 0;
  bool completed_ = false;
};

}  // namespace

void detail::start_round(Cluster& cluster, RoundRequest request, RoundCallback callback) {
  std::make_shared<RoundOperation>(runtime_of(cluster), std::move(request), std::move(callback))
      ->start();
}

Outcome compute(Cluster& cluster, Scheme scheme, Function f, Matrix inputs, RoundOptions options) {
  require(!cluster.context().get_executor().running_in_this_thread(),
          "compute would block the loop that it waits for; call async_compute from a handler");
  const auto promise = std::make_shared<std::promise<Outcome>>();
  std::future<Outcome> future = promise->get_future();
  detail::start_round(cluster,
                      {std::move(scheme), std::move(f), std::move(inputs), std::move(options)},
                      [promise](const std::exception_ptr& error, Outcome outcome) {
                        if (error) return promise->set_exception(error);
                        promise->set_value(std::move(outcome));
                      });
  return future.get();
}

}  // namespace laggard
