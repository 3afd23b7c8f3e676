#include "runtime/round_state.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "core/prefetch.hpp"
#include "core/purpose.hpp"
#include "core/units.hpp"
#include "delay/task_draw.hpp"
#include "runtime/engine.hpp"
#include "runtime/job.hpp"

namespace laggard {

using Fate = TaskRecord::Fate;

namespace {

/// What all the jobs of one round share.
class RoundContext final : public Job::Context {
 public:
  RoundContext(const RoundState& round, Distortion of_round, std::shared_ptr<Inbox> inbox)
      : Context(std::move(of_round)),
        f_(round.spec.f),
        tasks_(round.tasks),
        round_(round.spec.round),
        stop_token_(round.stop_source.get_token()),
        inbox_(std::move(inbox)) {}

  [[nodiscard]] Task task(const State& job, std::size_t index) const override {
    return {.round = round_,
            .index = index,
            .attempt = job.attempt,
            .worker = job.worker,
            .cost = tasks_->costs[index],
            .input = tasks_->input(index),
            .payload = tasks_,
            .batch = tasks_->payloads,
            .stop_token = stop_token_,
            .role = tasks_->roles.empty() ? Role::main : tasks_->roles[index]};
  }

  void deliver(const State& job, Result result) const override {
    inbox_->settle({job.worker, job.serial, std::move(result), job.handed_over, job.began,
                    std::chrono::steady_clock::now()});
  }

 private:
  [[nodiscard]] std::vector<double> compute(const Task& task) const override { return f_(task); }

  Function f_;
  std::shared_ptr<const TaskList> tasks_;
  std::uint64_t round_;
  std::stop_token stop_token_;
  std::shared_ptr<Inbox> inbox_;
};

}  // namespace

RoundState::RoundState(RoundSpec admitted, ClusterModel& model, std::shared_ptr<Inbox> inbox)
    : spec(std::move(admitted)), model_(model), inbox_(std::move(inbox)) {
  on_cancel_.emplace(spec.stop_token, [this] {
    inbox_->post([round = spec.round](Engine& engine, Duration now) { engine.cancel(round, now); });
  });
}

void RoundState::set_work(RoundWork work, std::function<std::size_t(std::size_t worker)> load) {
  const ClusterOptions& cluster = model_.options;
  tasks = std::move(work.tasks);
  const auto cost = [this](TaskRange range) { return tasks->cost(range.first, range.count); };
  const auto forecast = [this, cost](TaskRange range, std::size_t worker) {
    return model_.forecast(cost(range), range.count * tasks->payloads.cols(),
                           range.count * spec.reply_width, worker);
  };
  master = Master({tasks->size(), cluster.workers, spec.reply_width, cost, forecast,
                   std::move(load), spec.deadline - spec.submitted},
                  std::move(work.policy));
  outages_ = model_.faults.outages(spec.round);
  counts_.resize(cluster.workers);
  timeline_.reserve(tasks->size());
  job_context_ = std::make_shared<RoundContext>(
      *this, Distortion(cluster.faults, cluster.workers, cluster.seed, spec.round), inbox_);
}

std::uint64_t RoundState::rank(std::size_t worker) const {
  return RandomStream(model_.options.seed, Purpose::ties, spec.round, worker).bits();
}

void RoundState::prefetch(std::size_t ticket, std::size_t worker) const {
  if (master.stopped()) return;
  laggard::prefetch(timeline_[ticket]);
  laggard::prefetch(counts_[worker]);
  master.prefetch(ticket);
}

void RoundState::prefetch_assignment(std::size_t ticket) const {
  const TaskRecord& record = timeline_[ticket];
  laggard::prefetch(counts_[record.worker]);
  laggard::prefetch(tasks->costs[record.task]);
}

void RoundState::record_dispatch(const Master::Dispatch& dispatch, Duration now) {
  const Duration elapsed = now - spec.submitted;
  timeline_.push_back({dispatch.tasks.first, dispatch.tasks.count, dispatch.worker,
                       dispatch.attempt, elapsed, elapsed, elapsed, elapsed});
}

std::vector<std::size_t> RoundState::take_sending_order(std::size_t first) {
  std::vector<std::tuple<std::size_t, std::uint64_t, std::size_t>> keys;
  keys.reserve(timeline_.size() - first);
  for (std::size_t ticket = first; ticket < timeline_.size(); ++ticket) {
    const std::size_t worker = timeline_[ticket].worker;
    keys.emplace_back(counts_[worker].dispatched++, rank(worker), ticket);
  }
  std::ranges::sort(keys);
  std::vector<std::size_t> tickets(keys.size());
  std::ranges::transform(keys, tickets.begin(), [](const auto& key) { return std::get<2>(key); });
  return tickets;
}

Assignment RoundState::assign(std::size_t ticket, Duration now) {
  TaskRecord& record = timeline_[ticket];
  const ClusterOptions& cluster = model_.options;
  const FaultModel& faults = model_.faults;
  const DrawKey key{cluster.seed, spec.round, record.worker, counts_[record.worker].assigned++};
  const Draw draw = draw_task(cluster.delay, cluster.comm, key)
                        .at(tasks->cost(record.task, record.count),
                            tasks->reply_share * static_cast<double>(record.count));
  record.delivered = record.started = record.ended = now - spec.submitted;
  record.delay = scaled(draw.time, faults.slowness(record.worker));
  return {shared_from_this(), ticket, record.delay, draw.lost || faults.loses(key, outages_),
          static_cast<std::uint32_t>(key.ordinal)};
}

void RoundState::record_start(const Assignment& assignment, Duration now) {
  TaskRecord& record = timeline_[assignment.ticket];
  record.started = now - spec.submitted;
  record.ended = record.started + assignment.service;
  record.fate = Fate::late;
}

Job RoundState::make_job(const Assignment& assignment, std::uint64_t serial) const {
  const TaskRecord& record = timeline_[assignment.ticket];
  return Job::Context::make_job(
      {record.task, record.count, record.attempt, record.worker, assignment.ordinal, serial},
      job_context_);
}

void RoundState::record_computation(std::size_t ticket, const TaskRecord::Computation& times) {
  timeline_[ticket].computation = {times.handed_over - spec.submitted, times.began - spec.submitted,
                                   times.ended - spec.submitted};
}

void RoundState::record_finish(const Worker::Running& task, Duration now) {
  TaskRecord& record = timeline_[task.assignment.ticket];
  record.ended = now - spec.submitted;
  ++counts_[record.worker].closed;
  if (task.assignment.lost) {
    record.fate = Fate::lost;
  } else if (record.delay > Duration::zero() && *task.computed > task.due) {
    ++held_up_;
  }
}

void RoundState::record_receipt(std::size_t ticket, const Result& result, Duration now) {
  timeline_[ticket].received = now - spec.submitted;
  timeline_[ticket].fate = result.fault ? Fate::failed : Fate::replied;
}

Collected RoundState::close(std::vector<Worker>& workers, Duration now) {
  on_cancel_.reset();
  const Duration elapsed = now - spec.submitted;
  std::set<std::size_t> with_backlog;
  for (std::size_t ticket = 0; ticket < timeline_.size(); ++ticket) {
    TaskRecord& record = timeline_[ticket];
    Worker& worker = workers[record.worker];
    Counts& counts = counts_[record.worker];
    worker.remove_incoming(counts.dispatched - std::exchange(counts.assigned, counts.dispatched));
    if (record.fate == Fate::late && !replies_in_transit.contains(ticket)) {
      // Its delay was over, so it is the computation that missed the stop.
      const bool held_up = record.delay > Duration::zero() && record.ended < elapsed;
      if (held_up && !worker.running()->assignment.lost) ++held_up_;
      record.ended = spec.cancel_stragglers ? elapsed : std::max(record.ended, elapsed);
    } else if (record.fate == Fate::never_started && !spec.cancel_stragglers) {
      with_backlog.insert(record.worker);
    }
  }
  for (const std::size_t worker : with_backlog) {
    workers[worker].for_each_planned(now,
                                     [&](const Assignment& task, Duration start, Duration end) {
                                       if (task.round.get() != this) return;
                                       TaskRecord& record = timeline_[task.ticket];
                                       record.started = start - spec.submitted;
                                       record.ended = end - spec.submitted;
                                       record.fate = Fate::late;
                                     });
  }

  Collected collected{master.take_summary()};
  collected.started = timeline_.empty() ? elapsed : timeline_.front().dispatched;
  // Tasks that are left to finish still need their records to start.
  collected.timeline = spec.cancel_stragglers ? std::move(timeline_) : timeline_;
  collected.held_up = held_up_;
  return collected;
}

}  // namespace laggard
