#include "runtime/round_state.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/prefetch.hpp"
#include "core/purpose.hpp"
#include "core/units.hpp"
#include "delay/task_draw.hpp"
#include "runtime/job.hpp"

namespace laggard {

using Fate = TaskRecord::Fate;

namespace {

Master::Options master_options(const Gathering& plan, Workplace& workplace) {
  const TaskList& tasks = *plan.tasks;
  const auto cost = [&tasks](TaskRange range) { return tasks.cost(range.first, range.count); };
  return {tasks.size(), workplace.options.workers, plan.reply_width, cost,
          [&, cost](TaskRange range, std::size_t worker) {
            return workplace.forecast(
                {cost(range), range.count * tasks.payloads.cols(), range.count * plan.reply_width},
                worker);
          }};
}

}  // namespace

Round::Round(Gathering gathering, Workplace& workplace, const std::shared_ptr<Inbox>& inbox)
    : plan(std::move(gathering)),
      master(master_options(plan, workplace), std::move(plan.policy)),
      workplace_(workplace),
      outages_(workplace.faults.outages(plan.round)),
      counts_(workplace.options.workers),
      job_context_(std::make_shared<Job::Context>(
          Job::Context{plan.f, plan.tasks, plan.round, stop_source.get_token(), inbox})) {
  timeline_.reserve(plan.tasks->size());
  on_cancel_.emplace(plan.stop_token,
                     [inbox, round = plan.round] { inbox->post(Inbox::Cancel{round}); });
}

std::uint64_t Round::rank(std::size_t worker) const {
  return RandomStream(workplace_.options.seed, Purpose::ties, plan.round, worker).bits();
}

void Round::prefetch(std::size_t ticket) const {
  if (master.stopped()) return;
  laggard::prefetch(timeline_[ticket]);
  master.prefetch(ticket);
}

void Round::record_dispatch(const Master::Dispatch& dispatch, Duration now) {
  const Duration elapsed = now - plan.submitted;
  timeline_.push_back({dispatch.tasks.first, dispatch.tasks.count, dispatch.worker,
                       dispatch.attempt, elapsed, elapsed, elapsed, elapsed});
}

std::vector<std::size_t> Round::take_sending_order(std::size_t first) {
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

Assignment Round::assign(std::size_t ticket, Duration now) {
  TaskRecord& record = timeline_[ticket];
  const ClusterOptions& cluster = workplace_.options;
  const FaultModel& faults = workplace_.faults;
  const DrawKey key{cluster.seed, plan.round, record.worker, counts_[record.worker].assigned++};
  const Draw draw = draw_task(cluster.delay, cluster.comm, key)
                        .at(plan.tasks->cost(record.task, record.count),
                            plan.tasks->reply_share * static_cast<double>(record.count));
  record.delivered = record.started = record.ended = now - plan.submitted;
  record.delay = scaled(draw.time, faults.slowness(record.worker));
  return {shared_from_this(), ticket, record.delay, draw.lost || faults.loses(key, outages_)};
}

void Round::record_start(const Assignment& assignment, Duration now) {
  TaskRecord& record = timeline_[assignment.ticket];
  record.started = now - plan.submitted;
  record.ended = record.started + assignment.service;
  record.fate = Fate::late;
}

Job Round::make_job(std::size_t ticket, std::uint64_t serial) const {
  const TaskRecord& record = timeline_[ticket];
  return {{record.task, record.count, record.attempt, record.worker, serial}, job_context_};
}

void Round::record_computation(std::size_t ticket, const TaskRecord::Computation& times) {
  timeline_[ticket].computation = {times.handed_over - plan.submitted, times.began - plan.submitted,
                                   times.ended - plan.submitted};
}

void Round::record_finish(const Worker::Running& task, Duration now) {
  TaskRecord& record = timeline_[task.assignment.ticket];
  record.ended = now - plan.submitted;
  if (task.assignment.lost) {
    record.fate = Fate::lost;
  } else if (record.delay > Duration::zero() && *task.computed > task.due) {
    ++held_up_;
  }
}

void Round::record_receipt(std::size_t ticket, const Result& result, Duration now) {
  timeline_[ticket].received = now - plan.submitted;
  timeline_[ticket].fate = result.fault ? Fate::failed : Fate::replied;
}

Gathered Round::close(const std::vector<Worker>& workers, Duration now) {
  on_cancel_.reset();
  const Duration elapsed = now - plan.submitted;
  for (std::size_t ticket = 0; ticket < timeline_.size(); ++ticket) {
    TaskRecord& record = timeline_[ticket];
    const Worker& worker = workers[record.worker];
    if (record.fate == Fate::late && !replies_in_transit.contains(ticket)) {
      // Its delay was over, so it is the computation that missed the stop.
      const bool held_up = record.delay > Duration::zero() && record.ended < elapsed;
      if (held_up && !worker.running()->assignment.lost) ++held_up_;
      record.ended = plan.cancel_stragglers ? elapsed : std::max(record.ended, elapsed);
    } else if (record.fate == Fate::never_started && !plan.cancel_stragglers) {
      if (const auto slot = worker.planned_slot(this, ticket, now)) {
        record.started = slot->first - plan.submitted;
        record.ended = slot->second - plan.submitted;
        record.fate = Fate::late;
      }
    }
  }

  Gathered gathered{master.take_summary()};
  gathered.started = timeline_.empty() ? elapsed : timeline_.front().dispatched;
  // Tasks that are left to finish still need their records to start.
  gathered.timeline = plan.cancel_stragglers ? std::move(timeline_) : timeline_;
  gathered.held_up = held_up_;
  return gathered;
}

}  // namespace laggard
