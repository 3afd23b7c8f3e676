// A stream's requests and calls.
#include "stream/stream_master.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "round/stop_rules.hpp"

namespace laggard::streaming {
namespace {

using State = Request::State;

Duration first_of(const Agenda& agenda) {
  return agenda.empty() ? Duration::max() : agenda.begin()->first;
}

StreamOptions checked(StreamOptions options, const Code* code) {
  require(code != nullptr || (options.wait_for == 0 && !options.session),
          "wait_for and a session are about groups, so the stream needs a code");
  check({options.deadline, options.wait_for, options.tolerance}, code ? code->workers() : 1);
  require(!options.hedge || code == nullptr || code->is_systematic(),
          "a hedge copies a request's own task, so the code must be systematic, which a "
          "Python scheme with encode or task_costs is not");
  require(
      code == nullptr || code->liars_tolerated() == 0,
      "a stream may give one worker several tasks of a group, so it has no defence against liars");
  require(options.max_wait.value_or(Duration()) >= Duration(), "max-wait must be 0 or more");
  options.max_queue = std::min(options.max_queue, std::numeric_limits<std::size_t>::max() / 2);
  return options;
}

bool is_first_attempt(const Call& call) { return !call.is_spare && !call.task; }

}  // namespace

StreamMaster::StreamMaster(const ClusterOptions& cluster, std::shared_ptr<const Code> given_code,
                           StreamOptions given)
    : code(std::move(given_code)),
      options(checked(std::move(given), code.get())),
      sends_at_once_(!code || code->is_systematic()),
      most_open_(cluster.workers + options.max_queue),
      queue_full_(std::make_exception_ptr(QueueFull(fmt::format(
          "the stream's queue is full, with {} open on {}; send fewer, or raise max_queue",
          counted(most_open_, "request"), counted(cluster.workers, "worker"))))),
      dispatcher_(cluster, options, outbox, [this](Call& call) {
        if (hedger_ && is_first_attempt(call)) hedger_->watch(call);
      }) {
  if (options.hedge) hedger_.emplace(*options.hedge, options.deadline / 2, cluster.clock);
}

std::optional<Duration> StreamMaster::next_due() const {
  const Duration due =
      std::min({dispatcher_.next_due(), first_of(held_), filling_until_,
                hedger_ ? hedger_->next_due() : Duration::max(), first_of(deadlines_)});
  return (is_idle() && due > now_) || due == Duration::max() ? std::nullopt : std::optional(due);
}

void StreamMaster::step(Duration present) {
  const Duration due = next_due().value();
  now_ = std::max(now_, due);
  present_ = std::max(now_, present);
  // At one instant, in this order. So a reply that meets a hedge or a deadline exactly counts.
  if (dispatcher_.next_due() == due) return finish_call();
  if (first_of(held_) == due) return release_first_held();
  if (filling_until_ == due) return close_group();
  if (first_of(deadlines_) == due) return expire_first();
  hedge(hedger_->most_overdue());
}

void StreamMaster::submit(const std::shared_ptr<Request>& request) {
  if (closed_) throw Error("the stream is closed");
  const std::size_t width = request->input.size();
  if (input_width_ == 0) input_width_ = width;
  if (code && width != input_width_) {
    refuse("a code needs inputs of one size, but this one has {} and the first had {}",
           counted(width, "value"), input_width_);
  }
  const bool is_held = request->arrival > now_;
  if (!is_held && is_full()) {
    ++stats_.refused;
    std::rethrow_exception(queue_full_);
  }

  request->answer.request = submitted_++;
  if (is_held) {
    request->state = State::held;
    request->entry = held_.emplace_hint(held_.end(), request->arrival, request);
  } else {
    admit(request);
  }
  if (request->cancelled) cancel(*request);
}

void StreamMaster::cancel(Request& request) {
  request.cancelled = true;
  if (request.state == State::fresh || request.state == State::over) return;
  const std::shared_ptr<Group> group = request.group;
  complete(request, StopReason::cancelled);
  if (group) review(*group);
}

void StreamMaster::computed(std::size_t worker, Result result) {
  const std::size_t width = options.output_width;
  if (!result.fault && width != 0 && result.values.size() != width)
    result = Result::of_wrong_width(result.values.size(), width);
  dispatcher_.computed(worker, std::move(result), now_);
}

void StreamMaster::close() {
  closed_ = true;
  if (filling_ && held_.empty()) close_group();
}

void StreamMaster::shut_down() {
  closed_ = true;
  filling_ = nullptr;
  filling_until_ = Duration::max();
  for (Agenda* agenda : {&expired_, &deadlines_, &held_}) {
    while (!agenda->empty()) {
      // The latest go first, so that no waiting call takes the place of a cancelled one.
      Request& request = *agenda->rbegin()->second;
      const std::shared_ptr<Group> group = request.group;
      complete(request, StopReason::shutdown);
      if (group && group->waiting_requests == 0) retire(*group);
    }
  }
  dispatcher_.cancel_all(now_);
}

StreamStats StreamMaster::stats() const {
  StreamStats stats = stats_;
  stats.cost = dispatcher_.cost();
  stats.busy_workers = dispatcher_.busy_workers();
  if (hedger_) stats.hedge_after = hedger_->wait();
  const LatencyHistogram recent = latencies_.histogram();
  const auto at = [&](double share) { return recent.quantile(share).value_or(Duration()); };
  stats.p50 = at(0.5);
  stats.p90 = at(0.9);
  stats.p99 = at(0.99);
  stats.p999 = at(0.999);
  return stats;
}

void StreamMaster::release_first_held() {
  const std::shared_ptr<Request> request = std::move(held_.extract(held_.begin()).mapped());
  if (is_full()) {
    ++stats_.refused;
    request->state = State::over;
    outbox.completions.push_back({request, queue_full_, std::move(request->answer)});
  } else {
    admit(request);
  }
  if (closed_) close();
}

void StreamMaster::admit(const std::shared_ptr<Request>& request) {
  if (filling_until_ < now_) close_group();  // it was idle when that was due
  ++stats_.open;
  request->state = State::open;
  request->entry = deadlines_.emplace_hint(deadlines_.end(), request->deadline, request);
  request->group = filling_ ? filling_ : std::make_shared<Group>();
  Group& group = *request->group;
  if (group.requests.empty()) group.number = request->answer.request;
  group.requests.push_back(request);
  ++group.waiting_requests;

  if (hedger_) hedger_->earn();
  if (sends_at_once_) send_copy(*request, false);
  if (code) join_group(request);
}

void StreamMaster::expire_first() {
  Request& request = *deadlines_.begin()->second;
  request.state = State::expired;
  request.entry = expired_.insert(deadlines_.extract(request.entry));
  review(*std::shared_ptr(request.group));
}

void StreamMaster::complete(Request& request, StopReason reason, std::exception_ptr error) {
  const State state = std::exchange(request.state, State::over);
  Answer& answer = request.answer;
  answer.stop_reason = reason;
  answer.latency = std::max(present_ - request.arrival, Duration());
  request.exact = answer.status == Status::exact;

  if (const std::shared_ptr<Group> group = std::move(request.group)) {
    --stats_.open;
    if (request.cancelled) {
      ++stats_.cancelled;
    } else {
      ++(request.exact           ? stats_.exact
         : answer.output.empty() ? stats_.missing
                                 : stats_.approximate);
      latencies_.add(answer.latency);
    }
    // A reply that is on its way may still help the group's other requests. Unless the code is
    // systematic, they need the task even if it has not started.
    const bool may_help = --group->waiting_requests > 0 && !request.exact;
    for (const auto& call : group->calls) {
      if (call->request != &request) continue;
      call->awaiting_hedge.unlink();
      if (!may_help || (sends_at_once_ && !call->started)) give_up(*call);
    }
  }
  Agenda& agenda = state == State::held ? held_ : state == State::open ? deadlines_ : expired_;
  outbox.completions.push_back(
      {std::move(agenda.extract(request.entry).mapped()), std::move(error), std::move(answer)});
}

void StreamMaster::send(Call call) {
  Group& group = *call.group;
  call.ordinal = static_cast<std::uint32_t>(group.calls.size());
  ++group.pending_calls;
  dispatcher_.send(*group.calls.emplace_back(std::make_unique<Call>(std::move(call))), now_);
}

void StreamMaster::send_copy(Request& request, bool is_hedge) {
  send({.group = request.group.get(),
        .request = &request,
        .input = request.input,
        .cost = request.cost,
        .is_spare = is_hedge,
        .attempt = is_hedge ? 1U : 0U});
}

void StreamMaster::hedge(Call& late) {
  late.awaiting_hedge.unlink();
  if (hedger_->spend()) send_copy(*late.request, true);
}

void StreamMaster::finish_call() {
  auto [worker, finished] = dispatcher_.finish_next();
  if (finished.error) {
    fail(*finished.group, finished.error);
  } else if (finished.result && finished.call->pending) {
    receive(*finished.call, std::move(*finished.result), finished.service_time);
    review(*finished.group);
  }
  dispatcher_.resume(worker, now_);
}

void StreamMaster::receive(Call& call, Result result, Duration service_time) {
  call.pending = false;
  --call.group->pending_calls;
  Request* request = call.role == Role::main ? call.request : nullptr;
  const bool is_awaited = request != nullptr && request->is_waiting();

  if (const auto& fault = result.fault) {
    ++stats_.failures;
    // Unless the code is systematic, each task is for all the inputs of its group.
    for (const auto& one : call.group->requests) {
      if (!one->is_waiting() || (sends_at_once_ && one.get() != request)) continue;
      one->answer.failure = {call.ordinal, *call.worker,   now_ - one->arrival,
                             fault->cause, fault->message, fault->exception};
    }
    if (is_awaited && call.awaiting_hedge.is_linked()) hedge(call);
    return;
  }

  if (hedger_ && is_first_attempt(call)) hedger_->observe(now_ - call.sent, false);
  if (code) keep_reply(call, result.values);
  if (!is_awaited) return;
  Answer& answer = request->answer;
  answer.output = std::move(result.values);
  answer.status = Status::exact;
  answer.estimated_error = 0;
  answer.service_time = service_time;
  complete(*request, StopReason::enough);
}

void StreamMaster::give_up(Call& call) {
  if (!std::exchange(call.pending, false)) return;
  --call.group->pending_calls;
  if (hedger_ && is_first_attempt(call) && call.worker) hedger_->observe(now_ - call.sent, true);
  if (call.attempt > 0 && !call.started) hedger_->refund();
  dispatcher_.cancel(call, now_);
}

}  // namespace laggard::streaming
