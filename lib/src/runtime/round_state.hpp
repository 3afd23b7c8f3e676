#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <unordered_map>
#include <vector>

#include <laggard/runtime/executor.hpp>

#include "runtime/gathering.hpp"
#include "runtime/inbox.hpp"
#include "runtime/master.hpp"
#include "runtime/worker.hpp"
#include "runtime/workplace.hpp"

namespace laggard {

/// The engine's side of one round: its master, and all that the master must not know. Workers keep
/// it alive for as long as they hold one of its tasks.
struct Round : std::enable_shared_from_this<Round> {
  Round(Gathering gathering, Workplace& workplace, const std::shared_ptr<Inbox>& inbox);

  /// A worker's place in this round's seeded permutation.
  [[nodiscard]] std::uint64_t rank(std::size_t worker) const;
  [[nodiscard]] const TaskRecord& record(std::size_t ticket) const { return timeline_[ticket]; }
  [[nodiscard]] std::size_t dispatches() const { return timeline_.size(); }
  void prefetch(std::size_t ticket) const;

  // The life of a dispatch.
  void record_dispatch(const Master::Dispatch& dispatch, Duration now);
  /// The tickets from `first` on, which is asked once for each: every worker's first before any
  /// second, and in the seeded order. By index, a busy pool or link would always starve the same
  /// neighbours.
  [[nodiscard]] std::vector<std::size_t> take_sending_order(std::size_t first);
  /// Draws its delay and its luck, now that it has reached its worker.
  [[nodiscard]] Assignment assign(std::size_t ticket, Duration now);
  void record_start(const Assignment& assignment, Duration now);
  [[nodiscard]] Job make_job(std::size_t ticket, std::uint64_t serial) const;
  void record_computation(std::size_t ticket, const TaskRecord::Computation& times);
  void record_finish(const Worker::Running& task, Duration now);
  void record_receipt(std::size_t ticket, const Result& result, Duration now);

  /// Closes the records of the tasks that are still queued or running.
  [[nodiscard]] Gathered close(const std::vector<Worker>& workers, Duration now);

  Gathering plan;
  Master master;
  /// Asks the round's running computations to stop.
  std::stop_source stop_source;
  /// What is on its way to the master. Replies are by ticket, and an error is the delay model's.
  std::exception_ptr error;
  Estimate estimate;
  std::unordered_map<std::size_t, Result> replies_in_transit;

 private:
  struct Counts {
    std::uint32_t dispatched = 0;
    std::uint32_t assigned = 0;
  };

  const Workplace& workplace_;
  std::vector<bool> outages_;
  /// By worker.
  std::vector<Counts> counts_;
  std::shared_ptr<const Job::Context> job_context_;
  std::optional<std::stop_callback<std::function<void()>>> on_cancel_;

  /// By ticket, until the round stops and cancels its stragglers.
  std::vector<TaskRecord> timeline_;
  std::size_t held_up_ = 0;
};

}  // namespace laggard
