#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include <laggard/runtime/cluster.hpp>
#include <laggard/runtime/executor.hpp>

#include "delay/fault_model.hpp"
#include "runtime/gathering.hpp"
#include "runtime/inbox.hpp"
#include "runtime/master.hpp"
#include "runtime/worker.hpp"

namespace laggard {

/// The engine's side of one round: its master, and all that the master must not know. Workers keep
/// it alive for as long as they hold one of its tasks.
struct Round : std::enable_shared_from_this<Round> {
  Round(Gathering gathering, const ClusterOptions& options, const FaultModel& fault_model,
        const std::shared_ptr<Inbox>& inbox);

  /// A worker's place in this round's seeded permutation.
  [[nodiscard]] std::uint64_t rank(std::size_t worker) const;

  /// Draws the delay and the luck of a dispatch, and opens its record.
  [[nodiscard]] Assignment assign(const Master::Dispatch& dispatch, Duration now);
  [[nodiscard]] Job make_job(std::size_t ticket, std::uint64_t serial) const;

  void record_start(const Assignment& assignment, Duration now);
  void record_finish(const Worker::Running& task, Duration now);
  /// Closes the records of the tasks that are still queued or running.
  [[nodiscard]] Gathered close(const std::vector<Worker>& workers, Duration now);

  Gathering plan;
  Master master;
  /// Asks the round's running computations to stop.
  std::stop_source stop_source;
  /// The one that is on its way to the master.
  Estimate estimate;

 private:
  const ClusterOptions& cluster_;
  const FaultModel& faults_;
  std::vector<bool> outages_;
  /// How many tasks each worker has been given.
  std::vector<std::uint32_t> ordinals_;
  std::shared_ptr<const Job::Context> job_context_;
  std::optional<std::stop_callback<std::function<void()>>> on_cancel_;

  /// By ticket.
  std::vector<TaskRecord> timeline_;
  std::size_t held_up_ = 0;
};

}  // namespace laggard
