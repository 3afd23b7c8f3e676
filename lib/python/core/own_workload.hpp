#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "bindings.hpp"
#include "workloads/workload.hpp"

namespace laggard::python {

/// A Python function and its inputs, for the experiments that call it from their own threads.
class OwnWorkload {
 public:
  struct Options {
    std::string name;
    /// From rows to rows.
    py::object f;
    /// Whether to call it once for all of a round's rows.
    bool whole_rounds = false;
    std::size_t output_width = 0;
    bool classifier = false;
    std::vector<int> labels;
    /// None, or from a round's outputs, its exact outputs and its rows' numbers to a number.
    py::object metric;
    double input_rounding = 0;
  };

  OwnWorkload(const Options& options, MatrixView inputs);

  [[nodiscard]] const std::shared_ptr<const Workload>& workload() const { return workload_; }

  /// Waits for the stragglers that are still in `f`, and lets no more in. The interpreter must not
  /// exit with a thread of C++ inside it.
  void close();

 private:
  class Caller;
  std::shared_ptr<Caller> caller_;
  std::shared_ptr<const Workload> workload_;
};

}  // namespace laggard::python
