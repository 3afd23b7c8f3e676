// A whole cluster on one thread. At each step the dice choose what comes next: an event, a handler,
// a job, a new round, a cancellation or the shutdown. The last three can also come from inside an
// encoder, a policy or the executor.
#include <utility>

#include <algorithm>
#include <cstring>
#include <deque>
#include <optional>
#include <tuple>

#include <laggard/round/async_compute.hpp>

#include "faults/echo_code.hpp"
#include "faults/erratic_policy.hpp"
#include "faults/mishaps.hpp"
#include "support/catch.hpp"

namespace laggard::simulation {
namespace {

/// Settles jobs in any order: at once, or else when it is told to.
struct ShufflingExecutor final : Executor {
  ShufflingExecutor(Dice& source, bool holds) : dice(source), holds_jobs(holds) {}

  void submit(std::vector<Job> more) override {
    for (Job& job : more) {
      payloads.emplace_back(job.task().payload);
      jobs.push_back(std::move(job));
    }
    on_submit();
    while (!holds_jobs && settle_one()) {
    }
  }

  bool settle_one() {
    if (jobs.empty()) return false;
    settle_anyhow(dice, dice.take(jobs));
    return true;
  }

  Dice& dice;
  bool holds_jobs;
  std::function<void()> on_submit;
  std::vector<Job> jobs;
  std::vector<std::weak_ptr<const void>> payloads;
};

/// What the caller knows of a round.
struct Submission {
  std::size_t number = 0;
  Duration deadline{};
  bool may_be_refused = false;
  std::stop_source stop_source;
  std::optional<Duration> cancelled;
  int completions = 0;
  /// Whether the loop ran while the round was being encoded, inside its submission.
  bool met_the_loop = false;
  /// When it started, and the load that its policy saw on each worker.
  Duration started{};
  std::vector<std::size_t> loads;
  bool scatters = false;
  /// Held by its `f`, code, decoder, policy, subscriber and handler.
  std::weak_ptr<void> token;
};

class ClusterSimulation {
 public:
  explicit ClusterSimulation(std::uint64_t seed)
      : dice_(seed),
        rounds_left_(dice_.from_1_to(5)),
        stepped_(dice_.one_in(2)),
        // A step waits for the jobs that it starts, so only a free clock can have them held.
        executor_(std::make_shared<ShufflingExecutor>(dice_, !stepped_)) {
    ClusterOptions options = any_cluster(dice_);
    if (dice_.one_in(5)) options.max_rounds = dice_.from_1_to(2);
    executor_->on_submit = [this] { call_back(); };
    options.executor = executor_;
    options.single_threaded = true;
    max_rounds_ = options.max_rounds;
    cluster_.emplace(context_, options);
    if (stepped_) cluster_->pause();
  }

  Verdict run() {
    if (dice_.one_in(5)) {
      for (std::size_t steps = dice_.below(40); steps > 0; --steps) step();
    } else {
      come_to_rest();
    }

    // Jobs and handlers may outlive the cluster.
    shut_down();
    cluster_.reset();
    while (executor_->settle_one() || run_handler()) {
    }
    check_completions();
    check_workers();
    check_loads();
    verdict_.expect(all_is_released(), "nothing is left once the cluster has gone");
    return verdict_;
  }

 private:
  void come_to_rest() {
    step_until_idle();
    check_completions();
    if (shut_down_) return;
    // Time stands still between rounds, and so do stragglers, which hold on to theirs.
    cluster_->call_at(cluster_->now() + std::chrono::hours(1), [] {});
    step_until_idle();
    verdict_.expect(shut_down_ || all_is_released(), "idle workers hold nothing of their rounds");
    rounds_left_ = 1;
    step_until_idle();
    verdict_.expect(std::ranges::count(rounds_.back().loads, 0U) == ssize(rounds_.back().loads),
                    "an idle cluster has no load");
  }

  void step_until_idle() {
    int steps_left = 100'000;
    while (steps_left > 0 && step()) --steps_left;
    verdict_.expect(steps_left > 0, "the cluster comes to rest");
  }

  /// False once there is nothing left to do.
  bool step() {
    if (dice_.one_in(6)) submit();
    if (dice_.one_in(30)) cancel();
    if (dice_.one_in(150)) shut_down();
    if (dice_.one_in(2) && run_handler()) return true;
    return executor_->settle_one() || (stepped_ && cluster_->step()) || run_handler() || submit();
  }

  /// What a policy, the executor or an encoder may do to the cluster that is calling it.
  void call_back() {
    if (!cluster_) return;
    ++depth_;
    static_cast<void>(cluster_->late_replies());
    if (dice_.one_in(12)) submit();
    if (dice_.one_in(40)) cancel();
    if (dice_.one_in(200)) shut_down();
    --depth_;
  }

  /// The round has been admitted, and has no tasks yet.
  void while_encoding(Submission& round) {
    if (dice_.one_in(15) && round.stop_source.request_stop()) round.cancelled = cluster_->now();
    call_back();
    if (depth_ == 0 && !context_.get_executor().running_in_this_thread() && dice_.one_in(2)) {
      round.met_the_loop = true;
      while (run_handler()) {
      }
      verdict_.expect(round.completions == (round.cancelled || shut_down_ ? 1 : 0),
                      "a round that is being encoded ends when it is told to, and not before");
    }
    if (dice_.one_in(40)) throw ErraticPolicy::Tantrum();
  }

  Hooks hooks_for(Submission& round) {
    return {.on_encode = [this, &round] { while_encoding(round); },
            .on_start =
                [this, &round](const Control& control, bool scatters) {
                  round.started = cluster_->now();
                  round.scatters = scatters;
                  for (std::size_t worker = 0; worker < control.workers(); ++worker) {
                    round.loads.push_back(control.load(worker));
                  }
                },
            .in_policy = [this] { call_back(); }};
  }

  bool run_handler() {
    context_.restart();
    return context_.poll_one() > 0;
  }

  bool submit() {
    if (rounds_left_ == 0) return false;
    --rounds_left_;
    const std::shared_ptr<void> token = std::make_shared<char>();
    const std::size_t tasks = dice_.from_1_to(8);
    RoundOptions options = any_options(dice_, tasks);
    if (dice_.one_in(5)) options.submitted = cluster_->now() - dice_.ms_below(4);
    const std::size_t open = std::ranges::count(rounds_, 0, &Submission::completions);
    Submission& round = rounds_.emplace_back(Submission{
        .number = rounds_.size(),
        .deadline = std::max(options.submitted.value_or(cluster_->now()) + options.deadline,
                             cluster_->now()),
        .may_be_refused = open >= max_rounds_,
        .token = token,
    });

    options.on_submit = [this, &round](std::uint64_t number) {
      verdict_.expect(number == round.number, "rounds are numbered as they are submitted");
    };
    options.stop_token = round.stop_source.get_token();
    if (dice_.one_in(4)) {
      options.subscriber = [this, &round, token](const Refinement& refinement) {
        verdict_.expect(round.completions == 0, "no refinement follows the answer");
        verdict_.expect(has_own_stamps(refinement, round.number),
                        "no refinement has a stray reply");
      };
    }
    async_compute(*cluster_, any_scheme(dice_, tasks, token, hooks_for(round)),
                  unreliable_echo(dice_, token), stamps(round.number, tasks), std::move(options),
                  [this, &round, token](const std::exception_ptr& error, const Outcome& outcome) {
                    complete(round, error, outcome);
                  });
    verdict_.expect(round.completions == 0 || round.met_the_loop,
                    "no round completes inside its submission");
    return true;
  }

  void cancel() {
    if (rounds_.empty()) return;
    Submission& round = rounds_[dice_.below(rounds_.size())];
    if (round.stop_source.request_stop()) round.cancelled = cluster_->now();
  }

  void shut_down() {
    if (!shut_down_) shut_down_ = cluster_->now();
    cluster_->shutdown();
  }

  void complete(Submission& round, const std::exception_ptr& error, const Outcome& outcome) {
    ++round.completions;
    if (error) {
      check_error(round, error);
    } else {
      check_stop(round, outcome);
      check_replies(round, outcome);
      check_placement(round, outcome);
    }
    if (!cluster_) return;
    if (dice_.one_in(3)) submit();
    if (dice_.one_in(30)) shut_down();
  }

  void check_error(const Submission& round, const std::exception_ptr& error) {
    try {
      std::rethrow_exception(error);
    } catch (const ErraticPolicy::Tantrum&) {
      return;
    } catch (const Error& refusal) {
      verdict_.expect(round.may_be_refused && std::strstr(refusal.what(), "overloaded") != nullptr,
                      "a round fails only if its code or policy throws or the cluster is full");
    }
  }

  void check_stop(const Submission& round, const Outcome& outcome) {
    const Duration stop = outcome.submitted + outcome.latency;
    verdict_.expect(stop <= round.deadline, "collection stops by the deadline");
    verdict_.expect(stop <= round.cancelled.value_or(stop), "collection stops on cancellation");
    verdict_.expect(stop <= shut_down_.value_or(stop), "collection stops on shutdown");

    const StopReason reason = outcome.stop_reason;
    verdict_.expect((reason != StopReason::deadline || stop == round.deadline) &&
                        (reason != StopReason::cancelled || stop == round.cancelled) &&
                        (reason != StopReason::shutdown || stop == shut_down_),
                    "the reason for the stop is true");
  }

  void check_replies(const Submission& round, const Outcome& outcome) {
    verdict_.expect(has_own_stamps(outcome, round.number), "no answer has a stray reply");
    verdict_.expect(std::ranges::count(outcome.status, Status::exact) == ssize(outcome.arrived),
                    "what is decoded is what arrived, once each");
    for (const Arrival& arrival : outcome.arrived) {
      const auto sent_it = [&](const TaskRecord& task) {
        return task.fate == TaskRecord::Fate::replied && task.worker == arrival.worker &&
               task.task <= arrival.task && arrival.task < task.task + task.count &&
               task.started + task.delay <= arrival.at;
      };
      verdict_.expect(std::ranges::any_of(outcome.timeline, sent_it),
                      "a reply comes from a worker that had the task, and took its time");
      verdict_.expect(arrival.at <= outcome.latency, "no reply counts after the stop");
    }
    for (const TaskRecord& task : outcome.timeline) {
      if (task.fate != TaskRecord::Fate::replied) continue;
      held_.push_back({round.number, task.worker, outcome.submitted + task.dispatched,
                       outcome.submitted + task.ended});
      work_.emplace_back(task.worker, outcome.submitted + task.started,
                         outcome.submitted + task.ended);
    }
  }

  void check_placement(const Submission& round, const Outcome& outcome) {
    if (!round.scatters) return;
    std::vector<std::size_t> given(round.loads.size());
    for (const TaskRecord& task : outcome.timeline) ++given[task.worker];
    for (std::size_t a = 0; a < given.size(); ++a) {
      for (std::size_t b = 0; b < given.size(); ++b) {
        verdict_.expect(
            given[a] <= given[b] || (given[a] == given[b] + 1 && round.loads[a] <= round.loads[b]),
            "a worker gets a task more than another only if it has no more load");
      }
    }
  }

  /// Against the timelines, which are kept apart from the counts of load.
  void check_loads() {
    for (const Submission& round : rounds_) {
      for (std::size_t worker = 0; worker < round.loads.size(); ++worker) {
        const std::size_t surely_held = std::ranges::count_if(held_, [&](const Held& task) {
          return task.worker == worker && task.round != round.number && task.from < round.started &&
                 round.started < task.to;
        });
        // No round sends a hundred tasks, so more than this is a count that has wrapped round.
        verdict_.expect(
            round.loads[worker] >= surely_held && round.loads[worker] < 100 * rounds_.size(),
            "a worker's load counts the tasks that other rounds have there");
      }
    }
  }

  void check_completions() {
    for (const Submission& round : rounds_) {
      verdict_.expect(round.completions == 1, "every round completes exactly once");
    }
  }

  void check_workers() {
    std::ranges::sort(work_);
    const auto overlap = [](const Work& earlier, const Work& later) {
      return get<0>(earlier) == get<0>(later) && get<2>(earlier) > get<1>(later);
    };
    verdict_.expect(std::ranges::adjacent_find(work_, overlap) == work_.end(),
                    "a worker does one task at a time");
  }

  [[nodiscard]] bool all_is_released() const {
    const auto expired = [](const auto& weak) { return weak.expired(); };
    return std::ranges::all_of(rounds_, expired, &Submission::token) &&
           std::ranges::all_of(executor_->payloads, expired);
  }

  /// A worker, and when it started and ended a task.
  using Work = std::tuple<std::size_t, Duration, Duration>;

  /// A task that was answered, from its dispatch until its worker was done with it.
  struct Held {
    std::size_t round, worker;
    Duration from, to;
  };

  Dice dice_;
  Verdict verdict_;
  std::size_t rounds_left_;
  std::size_t max_rounds_ = 0;
  bool stepped_;
  std::deque<Submission> rounds_;
  std::vector<Work> work_;
  std::vector<Held> held_;
  /// How many calls of `call_back` are under way.
  int depth_ = 0;
  std::optional<Duration> shut_down_;
  boost::asio::io_context context_{1};
  std::shared_ptr<ShufflingExecutor> executor_;
  std::optional<Cluster> cluster_;
};

}  // namespace

TEST_CASE("a cluster keeps its promises, whatever goes wrong and when", "[simulation]") {
  for_each_seed([](std::uint64_t seed) { return ClusterSimulation(seed).run(); });
}

}  // namespace laggard::simulation
