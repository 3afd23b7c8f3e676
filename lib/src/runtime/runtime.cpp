#include "runtime/runtime.hpp"

#include <algorithm>
#include <utility>

#include <boost/asio/post.hpp>

#include "core/overloaded.hpp"
#include "core/require.hpp"
#include "core/thrown_by.hpp"
#include "runtime/executors.hpp"
#include "runtime/job.hpp"

namespace laggard {

namespace {

using namespace std::chrono_literals;
using Outstanding = Inbox::Outstanding;

/// The runtime whose encoding, estimate or decoding this thread is running, if any.
thread_local const Runtime* coding_on_this_thread = nullptr;

/// How long a decoding or an estimate waits for earlier ones before it gets a thread of its own.
constexpr Duration decoding_patience = 500us;

/// Encodings wait longer, so that rounds which have time to spare start in the order of submission.
Duration encoding_patience(const RoundSpec& spec) {
  return std::min<Duration>((spec.deadline - spec.submitted) / 100, 100ms);
}

/// Virtual time stands still for coding, so there a second thread would gain nothing.
std::size_t coding_threads(const ClusterOptions& options) {
  if (options.single_threaded) return 0;
  return options.clock == Clock::wall ? 256 : 1;
}

std::shared_ptr<Executor> executor_for(const ClusterOptions& options) {
  if (options.executor) return options.executor;
  return options.single_threaded ? make_inline_executor() : make_pool_executor(options.threads);
}

}  // namespace

/// The right to drive the engine, for as long as the object lives.
class Runtime::Turn {
 public:
  /// Waits until no other thread has the turn.
  Turn(Runtime& runtime, std::unique_lock<std::mutex> lock) : runtime_(runtime) {
    runtime.turn_ended_.wait(lock, [&] { return runtime.driver_ == std::thread::id(); });
    runtime.driver_ = std::this_thread::get_id();
  }
  explicit Turn(Runtime& runtime) : Turn(runtime, std::unique_lock(runtime.turn_mutex_)) {}
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  ~Turn() {
    // A shutdown takes effect here, when the engine is between two events.
    if (runtime_.inbox_->closed()) runtime_.end_all_rounds();
    const std::scoped_lock lock(runtime_.turn_mutex_);
    runtime_.driver_ = {};
    if (std::exchange(runtime_.pump_missed_, false)) runtime_.pump_later();
    runtime_.turn_ended_.notify_all();
  }

 private:
  Runtime& runtime_;
};

Runtime::Runtime(const ClusterOptions& options, boost::asio::io_context* context)
    : options_(options),
      inbox_(std::make_shared<Inbox>(options.clock, [this] { pump_later(); })),
      engine_(options, inbox_),
      executor_(executor_for(options)),
      loop_(context),
      encoders_(coding_threads(options)),
      estimators_(coding_threads(options)),
      decoders_(coding_threads(options)) {}

Duration Runtime::now() const {
  if (options_.clock == Clock::virtual_time) return virtual_now_;
  return std::chrono::steady_clock::now() - epoch_;
}

void Runtime::submit(RoundSpec spec) {
  // The round's handler may destroy the cluster before this call has returned.
  const std::shared_ptr<Runtime> alive = shared_from_this();
  const std::shared_ptr<RoundCoder> coder = spec.coder;
  const Duration patience = encoding_patience(spec);
  // The pointer is weak, so that a round which ends while it is queued frees its inputs.
  auto encode = [inbox = inbox_, round = spec.round, weak = std::weak_ptr(coder)] {
    const auto locked = weak.lock();
    if (!locked) return;
    const auto work = std::make_shared<RoundWork>();
    inbox->post(
        [round, work, error = thrown_by([&] { *work = locked->encode(); })](
            Engine& engine, Duration now) { engine.encoded(round, std::move(*work), error, now); });
  };
  // Virtual time must not run on to the deadline between the admission and the encoding.
  inbox_->begin(&Outstanding::coding);
  if (inbox_->post([spec = std::move(spec)](Engine& engine, Duration) mutable {
        engine.admit(std::move(spec));
      })) {
    run_off_loop(encoders_, patience, std::move(encode));
  } else {
    coder->finish({{.reason = StopReason::shutdown}});
  }
  inbox_->end(&Outstanding::coding);
}

void Runtime::call_on_loop(std::function<void()> callback) {
  inbox_->begin(&Outstanding::callbacks);
  boost::asio::post(loop_.context(), [inbox = inbox_, callback = std::move(callback)] {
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

void Runtime::call_at(Duration at, std::function<void()> callback) {
  // On the virtual clock no Asio timer stands for the call, so it keeps the loop running itself.
  const auto ring = [callback = std::move(callback), guard = loop_.keep_running()] { callback(); };
  inbox_->post([at, ring](Engine& engine, Duration) { engine.set_alarm(at, ring); });
}

void Runtime::lease(std::shared_ptr<Tenant> tenant) {
  const std::scoped_lock lock(turn_mutex_);
  require(!inbox_->closed(), "the cluster has been shut down");
  require(!tenant_ && in_flight_ == 0,
          "a stream needs its cluster's workers to itself, but they are serving {}; wait for that "
          "to end, or make another cluster",
          tenant_ ? "another stream" : "a round");
  tenant_ = std::move(tenant);
}

void Runtime::end_lease() {
  std::unique_lock lock(turn_mutex_);
  tenant_ = nullptr;
  lock.unlock();
  inbox_->wake();  // the timer may be aimed at one of its events
}

std::shared_ptr<Tenant> Runtime::tenant() {
  const std::scoped_lock lock(turn_mutex_);
  return tenant_;
}

void Runtime::start_jobs(std::vector<Job> jobs) {
  if (jobs.empty()) return;
  inbox_->begin(&Outstanding::jobs, jobs.size());
  Job::Context::hand_over(jobs);
  try {
    executor_->submit(std::move(jobs));
  } catch (...) {
    // The jobs that it did not take have been destroyed, which tells their masters.
  }
}

void Runtime::run_soon(std::function<void()> work) {
  run_off_loop(decoders_, decoding_patience, std::move(work));
}

Duration Runtime::move_virtual_clock(Duration to) {
  return virtual_now_ = std::max(virtual_now_.load(), to);
}

void Runtime::shutdown() {
  inbox_->close();
  if (has_turn()) return;
  // A code that calls this can wait neither for its own thread nor for the turn, whose holder may
  // be waiting for the code. A pump ends the rounds, and the destructor does the waiting.
  if (coding_on_this_thread == this) return pump();
  { const Turn ends_the_rounds(*this); }
  std::call_once(wait_once_, [&] {
    for (GrowingPool* pool : {&encoders_, &estimators_, &decoders_}) pool->close();
    inbox_->wait_for_work(options_.shutdown_wait);
  });
}

void Runtime::end_all_rounds() {
  if (std::exchange(rounds_ended_, true)) return;
  deliver_mail();
  engine_.shut_down(now());
  empty_outbox();
  if (const auto leaving = tenant()) leaving->shut_down();
  timer_.reset();
}

bool Runtime::has_turn() {
  const std::scoped_lock lock(turn_mutex_);
  return driver_ == std::this_thread::get_id();
}

void Runtime::set_paused(bool paused) {
  require(options_.clock == Clock::virtual_time, "only the virtual clock can be paused or stepped");
  paused_ = paused;
  if (!paused) pump_later();
}

bool Runtime::step() {
  require(!has_turn(), "a policy or an executor cannot step the cluster that is calling it");
  set_paused(true);
  for (bool stepped = false; true;) {
    inbox_->wait_for_work(inbox_->closed() ? Duration::zero() : max_duration);
    if (stepped) return true;
    const Turn turn(*this);
    if (inbox_->closed()) return false;
    if (deliver_mail().working()) continue;
    // Delivering the mail may have called an executor, which may have shut the cluster down.
    if (inbox_->closed() || !step_virtual()) return false;
    stepped = true;
  }
}

void Runtime::pump_later() {
  boost::asio::post(loop_.context(), [weak = weak_from_this()] {
    if (const auto runtime = weak.lock()) runtime->pump();
  });
}

void Runtime::pump() {
  std::unique_lock lock(turn_mutex_);
  if (driver_ != std::thread::id()) {
    pump_missed_ = true;
    return;
  }
  const Turn turn(*this, std::move(lock));
  if (inbox_->closed()) return;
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
  while ((due = engine_.next_due()) && *due <= present && !inbox_->closed()) engine_.step();
  // Waking a thread on an idle core takes longer than decoding does, so the loop and a decoder both
  // wake shortly before a deadline. On a busy core that would only use up their time slices.
  constexpr Duration head_start = 50us;
  const bool wake_early = due && pool_is_idle && !engine_.has_jobs() && engine_.next_is_deadline();
  decoders_.expect_work(wake_early ? std::optional(epoch_ + *due) : std::nullopt);
  std::optional<Duration> wake_at = wake_early ? *due - head_start : due;
  empty_outbox();
  if (const auto current = tenant()) {
    if (const auto its_due = current->catch_up())
      wake_at = std::min(*its_due, due.value_or(*its_due));
  }

  // From then on the loop polls by posting to itself, which lets other handlers run too.
  if (wake_at && *wake_at <= present) return pump_later();
  if (wake_at == std::exchange(timer_due_, wake_at)) return;
  if (!wake_at) return timer_.reset();
  if (!timer_) timer_.emplace(loop_.context());
  timer_->expires_at(epoch_ + *wake_at);
  timer_->async_wait([weak = weak_from_this()](boost::system::error_code cancelled) {
    if (const auto runtime = cancelled ? nullptr : weak.lock()) runtime->pump();
  });
}

void Runtime::pump_virtual() {
  // A long run of events gives way now and then to the loop's other handlers, such as Ctrl-C's.
  constexpr int most_steps = 4096;
  for (int steps = 0; steps < most_steps; ++steps) {
    const Outstanding outstanding = deliver_mail();
    if (outstanding.working() || outstanding.callbacks > 0 || paused_) return;
    if (inbox_->closed() || !step_virtual()) return;
  }
  pump_later();
}

bool Runtime::step_virtual() {
  const std::optional<Duration> due = engine_.next_due();
  // Beside a tenant, the engine has only alarms, which come first at their instant.
  const Duration limit = due ? *due - Duration(1) : Duration::max();
  if (const auto current = tenant(); current && current->step(limit)) return true;
  if (!due) return false;
  // The clock moves first, because a policy may read it or submit a round.
  move_virtual_clock(std::max(engine_.now(), *due));
  engine_.step();
  empty_outbox();
  return true;
}

Outstanding Runtime::deliver_mail() {
  const bool wall = options_.clock == Clock::wall;
  const Overloaded deliver{
      [&](const Inbox::Call& call) { call(engine_, now()); },
      [&](Inbox::Computed& job) {
        std::optional<TaskRecord::Computation> times;
        if (wall) times = {job.handed_over - epoch_, job.began - epoch_, job.ended - epoch_};
        engine_.computed(job.worker, job.serial, std::move(job.result), times);
      },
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
  for (auto& stop : outbox.stops) run_soon(std::move(stop));
  for (auto& estimate : outbox.estimates) {
    run_off_loop(estimators_, decoding_patience, std::move(estimate));
  }
  for (auto& ring : outbox.alarms) call_on_loop(std::move(ring));
  start_jobs(std::move(outbox.jobs));
}

void Runtime::run_off_loop(GrowingPool& pool, Duration patience, std::function<void()> work) {
  inbox_->begin(&Outstanding::coding);
  pool.post(
      [this, inbox = inbox_, work = std::move(work)] {
        const Runtime* outer = std::exchange(coding_on_this_thread, this);
        work();
        coding_on_this_thread = outer;
        inbox->end(&Outstanding::coding);
      },
      options_.clock == Clock::wall ? patience : Duration::zero());
}

}  // namespace laggard
