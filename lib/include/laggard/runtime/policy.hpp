#pragma once

#include <cstddef>
#include <span>

#include <laggard/core/duration.hpp>
#include <laggard/runtime/events.hpp>

namespace laggard {

/// Neighbouring tasks that go to a worker as one: one message each way, and one draw for their
/// whole cost. The policy hears of each of them, and they reply or fail together.
struct TaskRange {
  std::size_t first = 0;
  std::size_t count = 1;
};

/// What a dispatch is expected to take on an idle worker and link. It goes by the mean of the delay
/// model and knows which workers are slow, but no draw.
struct Forecast {
  /// How long the task keeps the link, the worker and then the link busy.
  Duration sending{};
  Duration working{};
  Duration replying{};
  /// Each way.
  Duration latency{};
  bool shared_link = false;
};

/// What a policy may know and do.
class Control {
 public:
  [[nodiscard]] virtual std::size_t tasks() const = 0;
  [[nodiscard]] virtual std::size_t workers() const = 0;
  /// How many tasks have a usable reply.
  [[nodiscard]] virtual std::size_t replies() const = 0;
  [[nodiscard]] virtual bool has_reply(std::size_t task) const = 0;
  [[nodiscard]] virtual double cost(TaskRange tasks) const = 0;
  [[nodiscard]] virtual Forecast forecast(TaskRange tasks, std::size_t worker) const = 0;
  /// How many dispatches of other rounds a worker is running, has queued, or is being sent. It is 0
  /// for every worker of an idle cluster.
  [[nodiscard]] virtual std::size_t load(std::size_t /*worker*/) const { return 0; }
  /// A task's usable reply, or nothing. The values last until the policy returns.
  [[nodiscard]] virtual std::span<const double> reply(std::size_t /*task*/) const { return {}; }
  /// Until the deadline.
  [[nodiscard]] virtual Duration time_left() const { return Duration::max(); }

  /// Sends tasks to a worker. A task may be sent many times; its first usable reply counts.
  virtual void dispatch(TaskRange tasks, std::size_t worker) = 0;
  void dispatch(std::size_t task, std::size_t worker) { dispatch(TaskRange{task}, worker); }
  /// Has `on_timer` called once, this much later.
  virtual void set_timer(Duration after) = 0;
  /// Has `on_estimate` called with the quality of the answer that the replies give. Estimates run
  /// off the loop, one at a time: all requests made during one are met by a single next one.
  virtual void request_estimate() = 0;
  virtual void stop(StopReason reason) = 0;

 protected:
  ~Control() = default;
};

/// Decides, for one round, who computes what and when there is enough. It runs on the event loop,
/// so it must be quick. No lock is held, so it may call the cluster. Whatever it does, the round
/// stops at the deadline, or once there is nothing left to wait for.
class Policy {
 public:
  virtual ~Policy() = default;

  virtual void on_start(Control& round) = 0;
  virtual void on_reply(Control& /*round*/, const Arrival& /*arrival*/) {}
  virtual void on_failure(Control& /*round*/, const Failure& /*failure*/) {}
  virtual void on_timer(Control& /*round*/) {}
  virtual void on_estimate(Control& /*round*/, const Estimate& /*estimate*/) {}
};

}  // namespace laggard
