#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/limits.hpp"
#include "experiment/run/run_plan.hpp"
#include "io/array_writer.hpp"

namespace laggard {

/// Collects a run's outputs in input order, whatever order its rounds end in, for one file.
class Outputs {
 public:
  /// Throws InputError now if its rows would not fit in memory.
  Outputs(const RunPlan& plan, OutputFile& file) : plan_(plan), rows_(blank(plan)), file_(file) {}

  void add(const Outcome& outcome) {
    std::ranges::copy(outcome.outputs.values(),
                      rows_.row(plan_.inputs_before(outcome.round)).begin());
  }

  void commit() {
    write_array(file_, rows_);
    file_.commit();
  }

 private:
  static Matrix blank(const RunPlan& plan) {
    const std::size_t rows = plan.inputs_before(plan.all_rounds());
    const std::size_t cols = plan.workload.output_width;
    check_memory("this run with its outputs",
                 plan.memory_bytes() +
                     static_cast<double>(rows) * static_cast<double>(cols * sizeof(double)),
                 plan.settings.max_memory);
    return {rows, cols, std::nan("")};
  }

  const RunPlan& plan_;
  Matrix rows_;
  OutputFile& file_;
};

}  // namespace laggard
