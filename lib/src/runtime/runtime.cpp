#include "runtime/runtime.hpp"

#include <utility>

#include "core/overloaded.hpp"
#include "core/require.hpp"
#include "runtime/executors.hpp"
#include "runtime/job.hpp"

namespace laggard {

using Outstanding = Inbox::Outstanding;

Runtime::Runtime(const ClusterOptions& options, boost::asio::io_context* context, Threads threads)
    : options_(options),
      inbox_(std::make_shared<Inbox>(options.clock, [this] { loop_.post(pump_later()); })),
      engine_(options, inbox_),
      executor_(options.executor),
      loop_(context) {
  if (threads == Threads::loop_only) {
    for (Lane* lane : {&encoder_, &estimator_, &decoder_}) lane->close();
    if (!executor_) executor_ = make_inline_executor();
  }
  if (!executor_) executor_ = make_pool_executor(options.threads);
}

Duration Runtime::now() const {
  if (options_.clock == Clock::virtual_time) return virtual_now_;
  return std::chrono::steady_clock::now() - epoch_;
}

std::uint64_t Runtime::late_replies() const {
  const std::scoped_lock lock(mutex_);
  return engine_.late_replies();
}

void Runtime::encode(std::function<void()> errand) {
  // The round's handler may destroy the cluster before the lane has been notified.
  const std::shared_ptr<Runtime> alive = shared_from_this();
  run_errand(encoder_, std::move(errand));
}

void Runtime::gather(Gathering gathering) {
  const auto shared = std::make_shared<Gathering>(std::move(gathering));
  if (!inbox_->post(Inbox::Admit{shared})) shared->on_stop({{.reason = StopReason::shutdown}});
}

void Runtime::call_on_loop(std::function<void()> callback) {
  inbox_->begin(&Outstanding::callbacks);
  loop_.post([inbox = inbox_, callback = std::move(callback)] {
    try {
      callback();
    } catch (...) {
      // As with any handler, it leaves through `run`, which the caller may then call again.
      inbox->end(&Outstanding::callbacks);
      throw;
    }
    inbox->end(&Outstanding::callbacks);
  });
}

void Runtime::set_alarm(Duration at, std::function<void()> ring) {
  // On the virtual clock no timer stands for an alarm, so it must keep the loop running itself.
  inbox_->post(
      Inbox::SetAlarm{at, [ring = std::move(ring), guard = loop_.keep_running()] { ring(); }});
}

void Runtime::shutdown() {
  std::call_once(shutdown_once_, [this] {
    inbox_->close();
    {
      const std::scoped_lock lock(mutex_);
      deliver_mail();
      engine_.shut_down(now());
      empty_outbox();
      loop_.set_timer(std::nullopt, nullptr);
    }
    for (Lane* lane : {&encoder_, &estimator_, &decoder_}) lane->close();
    inbox_->wait_for_work(options_.shutdown_wait);
  });
}

void Runtime::set_paused(bool paused) {
  require(options_.clock == Clock::virtual_time, "only the virtual clock can be paused or stepped");
  const std::scoped_lock lock(mutex_);
  paused_ = paused;
  if (!paused) loop_.post(pump_later());
}

bool Runtime::step() {
  set_paused(true);
  while (!is_shut_down()) {
    inbox_->wait_for_work(max_duration);
    std::unique_lock lock(mutex_);
    if (deliver_mail().working()) continue;
    if (!engine_.next_due()) return false;
    step_virtual();
    lock.unlock();
    inbox_->wait_for_work(max_duration);
    return true;
  }
  return false;
}

std::function<void()> Runtime::pump_later() {
  return [weak = weak_from_this()] {
    if (const auto runtime = weak.lock()) runtime->pump();
  };
}

void Runtime::pump() {
  const std::scoped_lock lock(mutex_);
  if (is_shut_down()) return;
  if (options_.clock == Clock::wall) {
    pump_wall();
  } else {
    pump_virtual();
  }
}

void Runtime::pump_wall() {
  const bool pool_is_idle = deliver_mail().jobs == 0;
  const Duration present = now();
  std::optional<Duration> due;
  while ((due = engine_.next_due()) && *due <= present) engine_.step();
  // Waking a thread on an idle core takes longer than decoding does, so both threads get up early
  // for a deadline. On a busy core, a thread that is awake early only loses its turn.
  constexpr std::chrono::microseconds head_start(50);
  std::optional<Duration> wake_at = due;
  if (due && pool_is_idle && !engine_.has_jobs() && engine_.next_is_deadline()) {
    decoder_.expect_errand(epoch_ + *due);
    wake_at = *due - head_start;
  }
  empty_outbox();

  // Once it is up, the loop polls, and other handlers get their turns.
  if (wake_at && *wake_at <= present) return loop_.post(pump_later());
  if (wake_at == std::exchange(timer_due_, wake_at)) return;
  loop_.set_timer(wake_at ? std::optional(epoch_ + *wake_at) : std::nullopt, pump_later());
}

void Runtime::pump_virtual() {
  while (true) {
    const Outstanding outstanding = deliver_mail();
    if (outstanding.working() || outstanding.callbacks > 0 || paused_) return;
    if (!engine_.next_due()) return;
    step_virtual();
  }
}

void Runtime::step_virtual() {
  engine_.step();
  virtual_now_ = engine_.now();
  empty_outbox();
}

Outstanding Runtime::deliver_mail() {
  const bool wall = options_.clock == Clock::wall;
  const Overloaded deliver{
      [&](Inbox::Admit& admit) { engine_.admit(std::move(*admit.gathering), now()); },
      [&](Inbox::Computed& job) {
        std::optional<TaskRecord::Computation> times;
        if (wall) times = {job.handed_over - epoch_, job.began - epoch_, job.ended - epoch_};
        engine_.computed(job.worker, job.serial, std::move(job.result), times);
      },
      [&](Inbox::Estimated& news) { engine_.estimated(news.round, news.estimate, now()); },
      [&](Inbox::Cancel& cancel) { engine_.cancel(cancel.round, now()); },
      [&](Inbox::SetAlarm& alarm) { engine_.set_alarm(alarm.at, std::move(alarm.ring)); },
  };
  const auto job_at = [&](std::size_t i) {
    return i < mail_.size() ? std::get_if<Inbox::Computed>(&mail_[i]) : nullptr;
  };
  // On the virtual clock a message can cause work, which must be counted before time moves on.
  while (true) {
    const Outstanding outstanding = inbox_->take(mail_);
    if (mail_.empty()) return outstanding;
    for (; !mail_.empty(); mail_.pop_front()) {
      if (const auto* job = job_at(8)) engine_.prefetch_worker(job->worker);
      if (const auto* job = job_at(4)) engine_.prefetch_task(job->worker);
      std::visit(deliver, mail_.front());
    }
    if (wall) return outstanding;
    empty_outbox();
  }
}

void Runtime::empty_outbox() {
  Engine::Outbox outbox = engine_.take_outbox();
  for (auto& stop : outbox.stops) run_errand(decoder_, std::move(stop));
  for (auto& estimate : outbox.estimates) run_errand(estimator_, std::move(estimate));
  for (auto& ring : outbox.alarms) call_on_loop(std::move(ring));
  if (outbox.jobs.empty()) return;
  Job::Context::hand_over(outbox.jobs);
  try {
    executor_->submit(std::move(outbox.jobs));
  } catch (...) {
    // The jobs that it did not take have been destroyed, which tells their masters.
  }
}

void Runtime::run_errand(Lane& lane, std::function<void()> errand) {
  inbox_->begin(&Outstanding::errands);
  lane.post([inbox = inbox_, errand = std::move(errand)] {
    errand();
    inbox->end(&Outstanding::errands);
  });
}

}  // namespace laggard
