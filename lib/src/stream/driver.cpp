#include "stream/driver.hpp"

#include <algorithm>
#include <utility>

#include "core/finite.hpp"
#include "core/require.hpp"
#include "core/thrown_by.hpp"

namespace laggard::streaming {

/// The job of one call.
class Driver::CallContext final : public Job::Context {
 public:
  /// A job that the runtime has counted as outstanding has its `inbox`.
  CallContext(std::shared_ptr<Driver> driver, Task task, std::shared_ptr<Inbox> inbox)
      : Context({driver->faults_, driver->workers_, driver->seed_, task.round}),
        driver_(std::move(driver)),
        task_(std::move(task)),
        inbox_(std::move(inbox)) {}

  [[nodiscard]] static Job job_of(std::shared_ptr<const CallContext> context) {
    const Task& task = context->task_;
    const State state{task.index, 1, task.attempt, task.worker,
                      static_cast<std::uint32_t>(task.index)};
    return make_job(state, std::move(context));
  }

 private:
  [[nodiscard]] Task task(const State& /*job*/, std::size_t /*index*/) const override {
    return task_;
  }

  [[nodiscard]] std::vector<double> compute(const Task& task) const override {
    return driver_->f_(task);
  }

  void deliver(const State& job, Result result) const override {
    driver_->handle([&](StreamMaster& master) { master.computed(job.worker, std::move(result)); });
    if (inbox_) inbox_->end(&Inbox::Outstanding::jobs);
  }

  std::shared_ptr<Driver> driver_;
  Task task_;
  std::shared_ptr<Inbox> inbox_;
};

Driver::Driver(Runtime& runtime, std::shared_ptr<const Code> code, Function f,
               StreamOptions options)
    : runtime_(runtime.weak_from_this()),
      clock_(runtime.options().clock),
      f_(by_role(std::move(f), options.helper)),
      faults_(runtime.options().faults),
      workers_(runtime.options().workers),
      seed_(runtime.options().seed),
      runs_jobs_(runtime.options().single_threaded && !runtime.options().executor),
      master_(runtime.options(), std::move(code), std::move(options)) {}

void Driver::submit(std::vector<double> input, const RequestOptions& options,
                    Stream::Callback callback) {
  const std::shared_ptr<Runtime> runtime = runtime_.lock();
  if (!runtime) throw Error("the stream is closed");
  const StreamOptions& stream = master_.options;
  const Duration deadline = options.deadline.value_or(stream.deadline);
  const Duration now = runtime->now();
  const Duration arrival = options.arrival.value_or(now);
  require(callback != nullptr, "a request needs a function to call");
  require(!master_.code || (!input.empty() && all_finite(input)),
          "under a code, an input must be finite numbers, and at least one");
  require(deadline >= Duration::zero() && deadline <= max_duration,
          "the deadline must be from 0 to a year");
  require(arrival >= now - max_duration && arrival <= now + max_duration,
          "a request must arrive within a year of now");
  require(arrival < 200 * max_duration, "the virtual clock has run for 200 years");

  const auto request = std::make_shared<Request>();
  if (stream.task_cost) request->cost = stream.task_cost(input);
  require(request->cost >= 0, "a task's cost must be 0 or more, not {}", request->cost);
  request->input = std::move(input);
  request->arrival = arrival;
  request->deadline = arrival + deadline;
  request->callback = std::move(callback);
  if (options.stop_token.stop_possible()) {
    request->on_cancel.emplace(options.stop_token, [this, &cancelled = *request] {
      shared_from_this()->handle([&](StreamMaster& master) { master.cancel(cancelled); }, false);
    });
  }

  std::exception_ptr refusal;
  handle([&](StreamMaster& master) { refusal = thrown_by([&] { master.submit(request); }); },
         false);
  if (refusal) std::rethrow_exception(refusal);
}

void Driver::close() {
  handle([](StreamMaster& master) { master.close(); }, false);
}

void Driver::shut_down() {
  const std::shared_ptr<Runtime> runtime = runtime_.lock();
  Lock lock(mutex_);
  if (runtime) master_.set_time(runtime->now());
  master_.shut_down();
  empty_outbox(runtime.get(), lock, true);
}

StreamStats Driver::stats() {
  const Lock lock(mutex_);
  return master_.stats();
}

std::optional<Duration> Driver::catch_up() {
  const std::shared_ptr<Runtime> runtime = runtime_.lock();
  Lock lock(mutex_);
  advance(*runtime);
  empty_outbox(runtime.get(), lock, true);
  const std::optional<Duration> due = master_.next_due();
  awaited_ = due.value_or(Duration::max());
  return due;
}

bool Driver::step(Duration limit) {
  const std::shared_ptr<Runtime> runtime = runtime_.lock();
  Lock lock(mutex_);
  awaited_ = Duration::min();
  if (!master_.outbox.has_work() && master_.outbox.completions.empty()) {
    const std::optional<Duration> due = master_.next_due();
    if (!due || *due > limit) {
      awaited_ = Duration::max();
      return false;
    }
    master_.step(runtime->move_virtual_clock(*due));
  }
  empty_outbox(runtime.get(), lock, true);
  return true;
}

template <class Event>
void Driver::handle(const Event& event, bool may_call_back) {
  const std::shared_ptr<Runtime> runtime = runtime_.lock();
  Lock lock(mutex_);
  if (!runtime) return event(master_);
  advance(*runtime);
  event(master_);
  advance(*runtime);

  const bool is_idle = master_.is_idle();
  if (!is_idle && !keep_running_) keep_running_.emplace(runtime->loop().keep_running());
  if (clock_ == Clock::wall || master_.is_over()) empty_outbox(runtime.get(), lock, may_call_back);

  // A timer that is set too early does no harm, unless it keeps a caller's context running.
  const bool has_left_overs =
      !emptying_ && (master_.outbox.has_work() || !master_.outbox.completions.empty());
  if (has_left_overs && has_left_) {
    // No wake-up reaches a stream that has left its cluster.
    lock.unlock();
    return runtime->call_on_loop([self = shared_from_this()] { self->shut_down(); });
  }
  const bool holds_context = is_idle && awaited_ != Duration::max() && !runtime->loop().is_own();
  const Duration due = has_left_overs || holds_context
                           ? Duration::min()
                           : master_.next_due().value_or(Duration::max());
  if (due >= awaited_) return;
  awaited_ = due;
  lock.unlock();
  runtime->inbox()->wake();
}

void Driver::advance(Runtime& runtime) {
  const Duration now = runtime.now();
  if (master_.is_idle()) master_.set_time(now);
  while (clock_ == Clock::wall && master_.next_due().value_or(Duration::max()) <= now)
    master_.step(now);
  master_.set_time(now);
}

void Driver::empty_outbox(Runtime* runtime, Lock& lock, bool may_call_back) {
  const std::shared_ptr<Driver> alive = shared_from_this();
  // The cluster is free before anyone can learn that the stream is over, whoever has the outbox.
  if (runtime != nullptr && master_.is_over() && !std::exchange(has_left_, true))
    runtime->end_lease();
  if (std::exchange(emptying_, true)) return;
  Outbox& outbox = master_.outbox;
  while (outbox.has_work() || (may_call_back && !outbox.completions.empty())) {
    outbox.tasks.swap(taken_.tasks);
    outbox.stops.swap(taken_.stops);
    outbox.codings.swap(taken_.codings);
    if (may_call_back) outbox.completions.swap(taken_.completions);

    lock.unlock();
    if (runtime != nullptr) start_work(*runtime);
    taken_.tasks.clear();
    taken_.stops.clear();
    taken_.codings.clear();
    call_back(runtime);
    lock.lock();
  }
  emptying_ = false;
  if (master_.is_idle() && outbox.completions.empty()) keep_running_.reset();
}

void Driver::start_work(Runtime& runtime) {
  std::vector<Job> jobs;
  for (Task& task : taken_.tasks) {
    Job job = CallContext::job_of(std::make_shared<const CallContext>(
        shared_from_this(), std::move(task), runs_jobs_ ? nullptr : runtime.inbox()));
    runs_jobs_ ? job.run() : jobs.push_back(std::move(job));
  }
  runtime.start_jobs(std::move(jobs));

  // A stop runs the executor's callbacks, which may be slow.
  for (std::stop_source& stop : taken_.stops)
    runtime.run_soon([source = std::move(stop)]() mutable { source.request_stop(); });

  for (Outbox::Coding& coding : taken_.codings) {
    auto work = [self = shared_from_this(), coding = std::move(coding)] {
      if (const Outbox::Event event = coding()) self->handle(event);
    };
    clock_ == Clock::wall ? runtime.run_soon(std::move(work)) : work();
  }
}

void Driver::call_back(Runtime* runtime) {
  for (Outbox::Completion& done : taken_.completions) {
    Request& request = *done.request;
    request.on_cancel.reset();
    const std::exception_ptr error = thrown_by([&] {
      std::exchange(request.callback, nullptr)(std::move(done.error), std::move(done.answer));
    });
    // As with any handler, it leaves through the context's `run`.
    if (error && runtime != nullptr)
      runtime->call_on_loop([error] { std::rethrow_exception(error); });
  }
  taken_.completions.clear();
}

}  // namespace laggard::streaming
