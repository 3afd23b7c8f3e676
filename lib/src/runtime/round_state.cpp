#include "runtime/round_state.hpp"

#include <algorithm>
#include <utility>

#include "core/units.hpp"
#include "delay/task_draw.hpp"
#include "runtime/job.hpp"

namespace laggard {

using Fate = TaskRecord::Fate;

Round::Round(Gathering gathering, const ClusterOptions& options, const FaultModel& fault_model,
             const std::shared_ptr<Inbox>& inbox)
    : plan(std::move(gathering)),
      master({plan.tasks.size(), options.workers, plan.reply_width}, std::move(plan.policy)),
      cluster_(options),
      faults_(fault_model),
      outages_(fault_model.outages(plan.round)),
      ordinals_(options.workers),
      job_context_(std::make_shared<Job::Context>(Job::Context{plan.f, inbox})) {
  on_cancel_.emplace(plan.stop_token,
                     [inbox, round = plan.round] { inbox->post(Inbox::Cancel{round}); });
}

std::uint64_t Round::rank(std::size_t worker) const {
  return RandomStream(cluster_.seed, Purpose::ties, plan.round, worker).bits();
}

Assignment Round::assign(const Master::Dispatch& dispatch, Duration now) {
  const Duration elapsed = now - plan.submitted;
  timeline_.resize(std::max(timeline_.size(), dispatch.ticket + 1));
  timeline_[dispatch.ticket] = {dispatch.task, dispatch.worker, dispatch.attempt,
                                elapsed,       elapsed,         elapsed};

  const DrawKey key{cluster_.seed, plan.round, dispatch.worker, ordinals_[dispatch.worker]++};
  const Draw draw = draw_task(cluster_.delay, cluster_.comm, key)
                        .at(plan.tasks.costs[dispatch.task], plan.tasks.reply_share);
  Duration service = scaled(draw.time, faults_.slowness(dispatch.worker));
  if (cluster_.bandwidth > 0) {
    const auto bytes = static_cast<double>(plan.tasks.input(dispatch.task).size_bytes());
    service += scaled(std::chrono::seconds(1), bytes / cluster_.bandwidth);
  }
  return {shared_from_this(), dispatch.ticket, service, draw.lost || faults_.loses(key, outages_)};
}

Job Round::make_job(std::size_t ticket, std::uint64_t serial) const {
  const TaskRecord& record = timeline_[ticket];
  return {Task{.round = plan.round,
               .index = record.task,
               .attempt = record.attempt,
               .worker = record.worker,
               .cost = plan.tasks.costs[record.task],
               .input = plan.tasks.input(record.task),
               .payload = plan.tasks.payloads,
               .stop_token = stop_source.get_token()},
          serial, job_context_};
}

void Round::record_start(const Assignment& assignment, Duration now) {
  TaskRecord& record = timeline_[assignment.ticket];
  record.started = now - plan.submitted;
  record.ended = record.started + assignment.service;
  record.fate = Fate::late;
}

void Round::record_finish(const Worker::Running& task, Duration now) {
  TaskRecord& record = timeline_[task.assignment.ticket];
  record.ended = now - plan.submitted;
  record.fate = task.assignment.lost ? Fate::lost
                : task.result.fault  ? Fate::failed
                                     : Fate::replied;
  if (!task.assignment.lost && *task.computed > task.due) ++held_up_;
}

Gathered Round::close(const std::vector<Worker>& workers, Duration now) {
  on_cancel_.reset();
  const Duration elapsed = now - plan.submitted;
  for (std::size_t ticket = 0; ticket < timeline_.size(); ++ticket) {
    TaskRecord& record = timeline_[ticket];
    const Worker& worker = workers[record.worker];
    if (record.fate == Fate::late) {
      // Its delay was over, so it is the computation that missed the stop.
      if (record.ended < elapsed && !worker.running()->assignment.lost) ++held_up_;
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
  gathered.timeline = timeline_;
  gathered.held_up = held_up_;
  return gathered;
}

}  // namespace laggard
