#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include <laggard/runtime/policy.hpp>

#include "runtime/result.hpp"

namespace laggard {

/// The master of one round: a state machine with no I/O and no clock. Events go in, and actions
/// come out. It stops exactly once, and ignores every event after that.
class Master final : private Control {
 public:
  // Events. A ticket names one dispatch, and its future; they count up from 0.
  struct Started {};
  struct Answered {
    std::size_t ticket;
    Result result;
  };
  struct TimerFired {};
  /// The deadline, a cancellation, a shutdown or an error.
  struct Interrupted {
    StopReason reason;
    std::exception_ptr error;
  };
  using Event = std::variant<Started, Answered, TimerFired, Estimate, Interrupted>;

  // Actions.
  struct Dispatch {
    std::size_t ticket;
    TaskRange tasks;
    std::size_t worker, attempt;
  };
  struct SetTimer {
    Duration after;
  };
  /// Asks for an Estimate.
  struct Judge {};
  struct Stop {};
  using Action = std::variant<Dispatch, SetTimer, Judge, Stop>;

  struct Options {
    std::size_t tasks = 0;
    std::size_t workers = 0;
    /// The values in a reply. If 0, it is whatever most replies have.
    std::size_t reply_width = 0;
    /// These answer the policy's questions.
    std::function<double(TaskRange)> cost;
    std::function<Forecast(TaskRange, std::size_t worker)> forecast;
    std::function<std::size_t(std::size_t worker)> load;
    /// It counts from the submission. The runtime keeps it, and only the policy is told of it.
    Duration deadline = Duration::max();
  };

  /// What the master knows once it has stopped.
  struct Summary {
    StopReason reason = StopReason::all;
    Replies replies;
    std::vector<Arrival> arrived;
    std::vector<Failure> failed;
    /// Replies to tasks that already had one.
    std::size_t repeated = 0;
    /// What the policy or the delay model threw, if anything.
    std::exception_ptr error;
  };

  Master(Options options, std::unique_ptr<Policy> policy);

  /// `now` counts from the round's submission.
  std::vector<Action> handle(Duration now, Event event);

  /// A cache hint that a ticket is about to be answered.
  void prefetch(std::size_t ticket) const;

  [[nodiscard]] bool stopped() const { return stopped_; }
  [[nodiscard]] Replies usable_replies() const;
  [[nodiscard]] Summary take_summary();

 private:
  /// The master's side of one dispatch. A lost reply leaves it pending for good.
  struct Future {
    TaskRange tasks;
    std::size_t worker;
    bool pending = true;
  };
  /// How many replies have this width.
  struct Vote {
    std::size_t width = 0;
    std::size_t count = 0;
  };

  void on(Started);
  void on(Answered answer);
  void on(TimerFired);
  void on(Estimate estimate);
  void on(Interrupted interruption);
  void accept(std::size_t task, std::size_t worker, std::vector<double> values);
  void check(TaskRange range, std::size_t worker) const;
  void count_vote(std::size_t width);

  [[nodiscard]] std::size_t tasks() const override { return options_.tasks; }
  [[nodiscard]] std::size_t workers() const override { return options_.workers; }
  [[nodiscard]] std::size_t replies() const override { return votes_.front().count; }
  [[nodiscard]] bool has_reply(std::size_t task) const override;
  [[nodiscard]] double cost(TaskRange range) const override;
  [[nodiscard]] Forecast forecast(TaskRange range, std::size_t worker) const override;
  [[nodiscard]] std::size_t load(std::size_t worker) const override;
  [[nodiscard]] std::span<const double> reply(std::size_t task) const override;
  [[nodiscard]] Duration time_left() const override { return options_.deadline - now_; }
  void dispatch(TaskRange range, std::size_t worker) override;
  void set_timer(Duration after) override;
  void request_estimate() override;
  void stop(StopReason reason) override;

  Options options_;
  std::unique_ptr<Policy> policy_;
  Duration now_{};
  bool stopped_ = false;
  std::vector<Action> actions_;

  std::vector<Future> futures_;
  std::vector<std::uint32_t> attempts_;
  std::size_t pending_futures_ = 0;
  std::size_t pending_timers_ = 0;
  bool estimating_ = false;
  bool estimate_wanted_ = false;

  std::shared_ptr<std::vector<std::vector<double>>> values_;
  /// The commonest width comes first.
  std::vector<Vote> votes_{Vote{0, 0}};
  Summary summary_;
};

}  // namespace laggard
