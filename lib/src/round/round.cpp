#include "round/round.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <mutex>
#include <numeric>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/thrown_by.hpp"
#include "core/units.hpp"
#include "round/accounts.hpp"
#include "round/policies.hpp"
#include "runtime/runtime.hpp"

namespace laggard {
namespace {

std::shared_ptr<const TaskList> take_tasks(Encoding& encoding, const RoundOptions& options) {
  const std::size_t count = encoding.task_count();
  require(encoding.broadcast == 0 || encoding.tasks.rows() == 1,
          "the code broadcasts {} rows instead of one", encoding.tasks.rows());
  TaskList tasks{std::move(encoding.tasks), std::move(encoding.costs), encoding.reply_share};
  if (tasks.costs.empty()) tasks.costs.assign(count, 1);
  require(tasks.size() == count, "the code has {}, but {}", counted(count, "task"),
          counted(tasks.size(), "cost"));
  require(tasks.reply_share >= 0, "the code's reply share must be 0 or more");
  for (std::size_t task = 0; task < count; ++task) {
    double& cost = tasks.costs[task];
    if (options.task_cost) cost *= options.task_cost(tasks.input(task));
    require(cost >= 0, "a task's cost must be 0 or more, not {}", cost);
  }
  return std::make_shared<const TaskList>(std::move(tasks));
}

std::optional<double> mean(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// One round on its way from thread to thread: encoder, loop, decoder, loop.
class Flight : public std::enable_shared_from_this<Flight> {
 public:
  Flight(Runtime& runtime, detail::RoundRequest request, detail::RoundCallback callback,
         Duration submitted)
      : runtime_(runtime),
        request_(std::move(request)),
        callback_(std::move(callback)),
        keep_running_(runtime.loop().keep_running()),
        round_(runtime.next_round()),
        submitted_(submitted) {}

  void start() {
    if (runtime_.enter()) return runtime_.encode([self = shared_from_this()] { self->encode(); });
    complete(std::make_exception_ptr(Error(fmt::format(
                 "the cluster is overloaded: the rounds in flight are at its max_rounds of {}",
                 runtime_.options().max_rounds))),
             {});
  }

 private:
  void encode() {
    if (runtime_.is_shut_down()) return finish({{.reason = StopReason::shutdown}});
    if (auto error = thrown_by([&] { runtime_.gather(plan()); })) complete(std::move(error), {});
  }

  Gathering plan() {
    const RoundOptions& options = request_.options;
    check(options, request_.scheme.code().workers());
    require(submitted_ < 200 * max_duration,
            "the virtual clock has run for 200 years; shorten the deadline");
    Encoding encoding = request_.scheme.code().encode(request_.inputs);
    require(encoding.decoder != nullptr, "the code returned no decoder");
    decoder_ = std::move(encoding.decoder);
    task_width_ = encoding.tasks.cols();

    const auto self = shared_from_this();
    return {.round = round_,
            .submitted = submitted_,
            .deadline = submitted_ + options.deadline,
            .tasks = take_tasks(encoding, options),
            .f = request_.f,
            .reply_width = options.output_width,
            .policy =
                with_stop_rules(request_.scheme.make_policy(), std::move(encoding.quorum), options),
            .cancel_stragglers = options.cancel == Cancel::at_stop,
            .stop_token = options.stop_token,
            .estimate = [self](const Replies& replies) { return self->estimate(replies); },
            .on_stop = [self](Gathered gathered) { self->finish(std::move(gathered)); }};
  }

  [[nodiscard]] Decoding decode(const Replies& replies) const {
    const std::size_t inputs = request_.inputs.rows();
    if (replies.tasks.empty()) {
      return {.outputs = Matrix(inputs, request_.options.output_width, std::nan("")),
              .status = std::vector(inputs, Status::missing)};
    }
    std::vector<Reply> listed;
    listed.reserve(replies.tasks.size());
    for (const std::size_t task : replies.tasks) listed.push_back({task, (*replies.values)[task]});
    return decoder_->decode(listed);
  }

  [[nodiscard]] Estimate estimate(const Replies& replies) {
    constexpr double unknown = std::numeric_limits<double>::infinity();
    try {
      Refinement refinement{decode(replies), runtime_.now() - submitted_, replies.tasks.size()};
      refinement.estimated_mse = mean(refinement.estimated_errors);
      const Estimate estimate{
          refinement.estimated_mse.value_or(unknown),
          std::ranges::count(refinement.status, Status::exact) == std::ssize(refinement.status)};
      if (request_.options.subscriber) publish(std::move(refinement));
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
      self->request_.options.subscriber(refinement);
    });
  }

  void finish(Gathered gathered) {
    Outcome outcome;
    std::exception_ptr error = gathered.error;
    if (!error) error = thrown_by([&] { outcome = outcome_of(std::move(gathered)); });
    complete(std::move(error), std::move(outcome));
  }

  [[nodiscard]] Outcome outcome_of(Gathered gathered) const {
    // On a busy loop, that is well after the moment that the stop stands for.
    const Duration decoding_began = runtime_.now() - submitted_;
    const Replies& replies = gathered.replies;
    const std::size_t reply_width = replies.tasks.empty()
                                        ? request_.options.output_width
                                        : (*replies.values)[replies.tasks.front()].size();
    Outcome outcome{decode(replies)};
    outcome.round = round_;
    outcome.clock = runtime_.options().clock;
    outcome.stop_reason = gathered.reason;
    outcome.estimated_mse = mean(outcome.estimated_errors);
    outcome.cost = cost_of(gathered.timeline, task_width_, reply_width, request_.options.cancel);
    outcome.arrived = std::move(gathered.arrived);
    outcome.failed = std::move(gathered.failed);
    outcome.timeline = std::move(gathered.timeline);
    outcome.repeated_replies = gathered.repeated;
    outcome.held_up_replies = gathered.held_up;
    outcome.submitted = submitted_;
    outcome.latency = runtime_.now() - submitted_;
    outcome.phases = phases_of(outcome.timeline, gathered.started, decoding_began, outcome.latency);
    return outcome;
  }

  void complete(std::exception_ptr error, Outcome outcome) {
    runtime_.leave();
    runtime_.call_on_loop([self = shared_from_this(), error = std::move(error),
                           outcome = std::move(outcome)]() mutable {
      const auto keep_running = std::move(self->keep_running_);
      {
        const std::scoped_lock lock(self->subscriber_mutex_);
        self->completed_ = true;
      }
      std::exchange(self->callback_, nullptr)(std::move(error), std::move(outcome));
    });
  }

  /// Shutdown finishes every flight before the runtime goes.
  Runtime& runtime_;
  detail::RoundRequest request_;
  detail::RoundCallback callback_;
  std::shared_ptr<void> keep_running_;
  std::uint64_t round_;
  Duration submitted_;
  std::shared_ptr<const Decoder> decoder_;
  std::size_t task_width_ = 0;

  /// Several threads may run the loop.
  std::mutex subscriber_mutex_;
  std::size_t published_replies_ = 0;
  bool completed_ = false;
};

}  // namespace

void check(const RoundOptions& options, std::size_t tasks) {
  require(options.deadline >= Duration::zero() && options.deadline <= max_duration,
          "the deadline must be from 0 to a year, not {} ms", to_ms(options.deadline));
  require(options.wait_for <= tasks, "wait-for is {}, but a round has only {}", options.wait_for,
          counted(tasks, "task"));
  require(options.tolerance.value_or(0) >= 0, "the tolerance must be 0 or more");
}

void start_round(Runtime& runtime, detail::RoundRequest request, detail::RoundCallback callback,
                 std::optional<Duration> planned) {
  std::make_shared<Flight>(runtime, std::move(request), std::move(callback),
                           planned.value_or(runtime.now()))
      ->start();
}

void detail::start_round(Cluster& cluster, RoundRequest request, RoundCallback callback) {
  laggard::start_round(runtime_of(cluster), std::move(request), std::move(callback));
}

Outcome compute(Cluster& cluster, Scheme scheme, Function f, Matrix inputs, RoundOptions options) {
  require(!runtime_of(cluster).loop().running_in_this_thread(),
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
