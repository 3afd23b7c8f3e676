#include "runtime/engine.hpp"

#include <algorithm>
#include <utility>

#include "core/overloaded.hpp"
#include "core/prefetch.hpp"
#include "core/thrown_by.hpp"
#include "runtime/round_state.hpp"

namespace laggard {

using Kind = Event::Kind;

Engine::Engine(const ClusterOptions& options, std::shared_ptr<Inbox> inbox)
    : workplace_(options),
      inbox_(std::move(inbox)),
      events_([this](const Event& event) { return is_stale(event); }),
      workers_(options.workers) {
  // One for each worker, and some for the rounds.
  events_.reserve(options.workers + 64);
}

void Engine::admit(Gathering gathering, Duration at) {
  const std::uint64_t id = gathering.round;
  rounds_[id] = std::make_shared<Round>(std::move(gathering), workplace_, inbox_);
  events_.push({at, Kind::start, id});
}

void Engine::computed(std::size_t worker, std::uint64_t serial, Result result,
                      const std::optional<TaskRecord::Computation>& times) {
  if (workers_[worker].serial() != serial) return;
  const Assignment& task = workers_[worker].running()->assignment;
  if (times && !task.round->master.stopped()) task.round->record_computation(task.ticket, *times);
  const Duration at = times ? times->ended : now_;
  workers_[worker].end_computation(at, std::move(result));
  // Nothing is gained by queueing what would come first anyway. And an idle cluster delivers no
  // events, so there a cancelled task would keep its round alive.
  const Worker::Running& running = *workers_[worker].running();
  const Event* first = times && !rounds_.empty() ? events_.front() : nullptr;
  if ((first != nullptr && running.due <= at && at < first->at) ||
      (rounds_.empty() && running.cancelled)) {
    now_ = std::max(now_, at);
    return finish_task(worker);
  }
  // If the delay's event has gone by, or will find the computation unfinished, it takes another.
  if (workers_[worker].running()->due <= std::max(at, now_)) schedule_worker(worker, at);
}

void Engine::prefetch_worker(std::size_t worker) const { prefetch(workers_[worker]); }

void Engine::prefetch_task(std::size_t worker) const {
  const std::optional<Worker::Running>& task = workers_[worker].running();
  if (task) task->assignment.round->prefetch(task->assignment.ticket);
}

void Engine::estimated(std::uint64_t round, Estimate estimate, Duration at) {
  const auto found = rounds_.find(round);
  if (found == rounds_.end()) return;
  found->second->estimate = estimate;
  events_.push({at, Kind::estimate, round});
}

void Engine::set_alarm(Duration at, std::function<void()> ring) {
  alarms_[alarms_set_] = std::move(ring);
  events_.push({.at = at, .kind = Kind::alarm, .subject = alarms_set_++});
}

void Engine::cancel(std::uint64_t round, Duration at) {
  const auto found = rounds_.find(round);
  if (found == rounds_.end()) return;
  now_ = std::max(now_, at);
  tell_master(*found->second, Master::Interrupted{StopReason::cancelled});
}

void Engine::shut_down(Duration at) {
  now_ = std::max(now_, at);
  while (!rounds_.empty()) {
    Round& round = *rounds_.begin()->second;
    round.plan.cancel_stragglers = true;
    tell_master(round, Master::Interrupted{StopReason::shutdown});
  }
  // Earlier rounds may have left their stragglers to finish.
  for (const Worker& worker : workers_) {
    if (worker.running()) worker.running()->assignment.round->stop_source.request_stop();
  }
  alarms_.clear();
}

std::optional<Duration> Engine::next_due() {
  const Event* event = rounds_.empty() && alarms_.empty() ? nullptr : events_.front();
  return event != nullptr ? std::optional(event->at) : std::nullopt;
}

void Engine::step() {
  const Event event = *events_.front();
  events_.pop();
  now_ = std::max(now_, event.at);

  const auto round = [&]() -> Round& { return *rounds_.at(event.round); };
  switch (event.kind) {
    case Kind::alarm:
      outbox_.alarms.push_back(std::move(alarms_.extract(event.subject).mapped()));
      return;
    case Kind::start:
      return start(round());
    case Kind::error:
      return tell_master(round(), Master::Interrupted{StopReason::cancelled, round().error});
    case Kind::estimate:
      return tell_master(round(), round().estimate);
    case Kind::refusal:
      return tell_master(
          round(), Master::Answered{event.subject, Result::failed(Failure::Cause::mailbox_full,
                                                                  "the worker's mailbox is full")});
    case Kind::sent:
      return workplace_.network.sent(event, events_);
    case Kind::delivery:
      return deliver(round(), event.subject);
    case Kind::worker:
      return finish_task(event.subject);
    case Kind::receipt:
      return receive(round(), event.subject,
                     std::move(round().replies_in_transit.extract(event.subject).mapped()));
    case Kind::timer:
      return tell_master(round(), Master::TimerFired{});
    case Kind::deadline:
      return tell_master(round(), Master::Interrupted{StopReason::deadline});
  }
}

Engine::Outbox Engine::take_outbox() { return std::exchange(outbox_, {}); }

bool Engine::is_stale(const Event& event) const {
  if (event.kind == Kind::alarm) return !alarms_.contains(event.subject);
  if (event.kind == Kind::sent) return workplace_.network.is_stale(event);
  if (event.kind != Kind::worker) return !rounds_.contains(event.round);
  const Worker& worker = workers_[event.subject];
  return !worker.running() || worker.serial() != event.serial;
}

void Engine::start(Round& round) {
  // Encoding may have used up the time.
  if (now_ > round.plan.deadline) {
    return tell_master(round, Master::Interrupted{StopReason::deadline});
  }
  if (round.plan.stop_token.stop_requested()) {
    return tell_master(round, Master::Interrupted{StopReason::cancelled});
  }
  events_.push({round.plan.deadline, Kind::deadline, round.plan.round});
  tell_master(round, Master::Started{});
}

void Engine::tell_master(Round& round, Master::Event event) {
  const std::shared_ptr<Round> alive = round.shared_from_this();
  const Overloaded act{
      [&](const Master::Dispatch& one) { round.record_dispatch(one, now_); },
      [&](Master::SetTimer timer) {
        events_.push({now_ + timer.after, Kind::timer, round.plan.round});
      },
      [&](Master::Judge) { judge(round); },
      [&](Master::Stop) { stop(round); },
  };
  const std::size_t first_ticket = round.dispatches();
  for (const auto& action : round.master.handle(now_ - round.plan.submitted, std::move(event))) {
    std::visit(act, action);
  }
  if (round.dispatches() > first_ticket) dispatch(round, first_ticket);
}

void Engine::dispatch(Round& round, std::size_t first_ticket) {
  const std::vector<std::size_t> order = round.take_sending_order(first_ticket);
  if (outbox_.jobs.empty()) outbox_.jobs.reserve(order.size());
  Network& network = workplace_.network;
  for (std::size_t i = 0; i < order.size(); ++i) {
    // The order is random, so no hardware can see what will be needed.
    if (i + 16 < order.size()) prefetch(round.record(order[i + 16]));
    if (i + 8 < order.size()) prefetch(workers_[round.record(order[i + 8]).worker]);
    const std::size_t ticket = order[i];
    if (network.is_ideal()) {
      deliver(round, ticket);
      continue;
    }
    const TaskRecord& task = round.record(ticket);
    const std::size_t values = task.count * round.plan.tasks->payloads.cols();
    const Event arrival{{}, Kind::delivery, round.plan.round, round.rank(task.worker), ticket};
    network.send({arrival, task.worker, values}, now_, events_);
  }
}

void Engine::deliver(Round& round, std::size_t ticket) {
  const std::size_t worker = round.record(ticket).worker;
  Assignment assignment;
  if (auto error = thrown_by([&] { assignment = round.assign(ticket, now_); })) {
    round.error = std::move(error);
    events_.push({now_, Kind::error, round.plan.round});
  } else if (workers_[worker].accept(std::move(assignment), workplace_.options.mailbox)) {
    start_next_task(worker);
  } else {
    events_.push({now_, Kind::refusal, round.plan.round, round.rank(worker), ticket});
  }
}

void Engine::start_next_task(std::size_t worker) {
  if (!workers_[worker].start_next(now_)) return;
  const Worker::Running& task = *workers_[worker].running();
  Round& round = *task.assignment.round;
  if (!round.master.stopped()) round.record_start(task.assignment, now_);

  // Where computing takes no time, a reply that cannot count need not be computed.
  const bool in_vain =
      task.assignment.lost || task.due > round.plan.deadline || round.master.stopped();
  const bool skipped = in_vain && workplace_.options.clock == Clock::virtual_time;
  if (skipped) {
    workers_[worker].end_computation(now_, {});
  } else {
    outbox_.jobs.push_back(round.make_job(task.assignment.ticket, workers_[worker].serial()));
  }
  // With no delay, the end of the computation is the only event.
  if (skipped || task.due > now_) schedule_worker(worker, task.due);
}

void Engine::finish_task(std::size_t worker) {
  std::optional<Worker::Running> task = workers_[worker].finish(now_);
  if (!task) return;
  Round& round = *task->assignment.round;
  const bool replies = !task->assignment.lost && !task->cancelled;
  if (round.master.stopped()) {
    if (replies) ++late_replies_;
  } else {
    round.record_finish(*task, now_);
    if (replies) send_reply(round, task->assignment.ticket, std::move(task->result));
  }
  start_next_task(worker);
}

void Engine::send_reply(Round& round, std::size_t ticket, Result result) {
  Network& network = workplace_.network;
  if (network.is_ideal()) return receive(round, ticket, std::move(result));
  const std::size_t worker = round.record(ticket).worker;
  network.send({{{}, Kind::receipt, round.plan.round, round.rank(worker), ticket},
                worker,
                result.values.size()},
               now_, events_);
  round.replies_in_transit[ticket] = std::move(result);
}

void Engine::receive(Round& round, std::size_t ticket, Result result) {
  round.record_receipt(ticket, result, now_);
  tell_master(round, Master::Answered{ticket, std::move(result)});
}

void Engine::schedule_worker(std::size_t worker, Duration at) {
  const Round& round = *workers_[worker].running()->assignment.round;
  events_.push(
      {at, Kind::worker, round.plan.round, round.rank(worker), worker, workers_[worker].serial()});
}

void Engine::judge(const Round& round) {
  outbox_.estimates.emplace_back([inbox = inbox_, id = round.plan.round,
                                  estimate = round.plan.estimate,
                                  replies = round.master.usable_replies()] {
    inbox->post(Inbox::Estimated{id, estimate(replies)});
  });
}

void Engine::stop(Round& round) {
  rounds_.erase(round.plan.round);
  workplace_.network.drop(round.plan.round, now_, events_);
  Gathered gathered = round.close(workers_, now_);
  if (round.plan.cancel_stragglers) {
    round.stop_source.request_stop();
    for (const TaskRecord& record : gathered.timeline) {
      using enum TaskRecord::Fate;
      if (record.fate != late && record.fate != never_started) continue;
      workers_[record.worker].cancel(&round, now_);
      if (record.fate == late) finish_task(record.worker);
    }
  }
  round.plan.estimate = nullptr;
  outbox_.stops.emplace_back(
      [on_stop = std::exchange(round.plan.on_stop, nullptr),
       gathered = std::move(gathered)]() mutable { on_stop(std::move(gathered)); });
}

}  // namespace laggard
