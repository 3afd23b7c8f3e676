#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>

#include "experiment/memory_need.hpp"
#include "experiment/run/run_plan.hpp"
#include "experiment/sweep/cells.hpp"

namespace laggard {

/// Adds up the memory that a sweep of runs will take, from its first pilot to its report. It errs
/// on the high side: memory that one stage frees may not suit the next.
class RunMemory {
 public:
  explicit RunMemory(const Scenario& scenario) : scenario_(scenario) {}

  /// Counts the trial run of a candidate for "best".
  void add_pilot(const RunPlan& plan);
  /// Counts a cell's own runs and results. `plan` is that of its largest candidate.
  void add_cell(const Cell& cell, const RunPlan& plan);

  [[nodiscard]] MemoryNeed need() const;

 private:
  using Groups = std::map<std::string, double>;

  /// Inputs and traces are in memory already, so this throws InputError once they are too much.
  void add_data(const RunPlan& plan);
  /// Counts `runs` runs of a plan, of which `together` are in one job.
  void add_runs(const RunPlan& plan, double runs, double together, Groups& groups);

  const Scenario& scenario_;
  MemoryNeed need_;
  double loaded_bytes_ = 0;
  std::set<std::string> counted_data_;
  /// The memory of each job's runs, by group_key.
  Groups pilot_groups_;
  Groups groups_;
  std::map<std::string, double> cells_by_place_;
  std::map<std::string, double> timeline_tasks_by_place_;
};

}  // namespace laggard
