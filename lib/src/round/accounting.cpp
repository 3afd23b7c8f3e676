#include "round/accounting.hpp"

#include <algorithm>
#include <numeric>

namespace laggard {
namespace {

double work_of(const TaskRecord& record, std::span<const double> task_costs) {
  if (task_costs.empty()) return static_cast<double>(record.count);
  const std::span<const double> own = task_costs.subspan(record.task, record.count);
  return std::accumulate(own.begin(), own.end(), 0.0);
}

}  // namespace

using Fate = TaskRecord::Fate;

Cost cost_of(std::span<const TaskRecord> timeline, std::size_t input_width, std::size_t reply_width,
             Cancel cancel, std::span<const double> task_costs) {
  Cost cost;
  for (const TaskRecord& record : timeline) {
    if (record.fate == Fate::never_started) continue;
    const bool replies =
        record.fate == Fate::replied || (record.fate == Fate::late && cancel == Cancel::never);
    ++cost.tasks_started;
    cost.worker_time += record.ended - record.started;
    cost.pool_time += record.computation.ended - record.computation.began;
    cost.bytes += sizeof(double) * record.count * (input_width + (replies ? reply_width : 0));
    cost.work += work_of(record, task_costs);
  }
  return cost;
}

Phases phases_of(std::span<const TaskRecord> timeline, Duration encoded, Duration decoding_began) {
  Phases phases{.encode = encoded, .collect = decoding_began - encoded};
  const auto replies = std::ranges::count(timeline, Fate::replied, &TaskRecord::fate);
  if (replies == 0) {
    phases.waiting = phases.collect;
    return phases;
  }

  std::chrono::duration<double, std::nano> dispatch{}, queueing{}, compute{}, transfer{}, waiting{};
  for (const TaskRecord& task : timeline) {
    if (task.fate != Fate::replied) continue;
    // The delay runs beside the real work, whose overheads count only as far as they outlast it.
    const TaskRecord::Computation& real = task.computation;
    const Duration busy = std::max(task.delay, real.ended - real.began);
    const Duration overhead = task.ended - task.started - busy;
    const Duration in_loop = std::clamp(real.handed_over - task.started, {}, overhead);
    dispatch += in_loop;
    queueing +=
        (task.dispatched - encoded) + (task.started - task.delivered) + (overhead - in_loop);
    compute += busy;
    transfer += (task.delivered - task.dispatched) + (task.received - task.ended);
    waiting += decoding_began - task.received;
  }
  const auto mean = [&](auto sum) { return std::chrono::round<Duration>(sum / replies); };
  phases.dispatch = mean(dispatch);
  phases.queueing = mean(queueing);
  phases.compute = mean(compute);
  phases.transfer = mean(transfer);
  phases.waiting = mean(waiting);
  return phases;
}

}  // namespace laggard
