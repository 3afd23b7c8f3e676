#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "bindings.hpp"
#include "workloads/workload.hpp"

namespace laggard::python {

/// A Python function and its inputs, for the experiments that call it from their own threads.
class OwnWorkload {
 public:
  /// `problem` is a `Problem` of _function.py, which is also a function from rows to rows, as each
  /// of
  /// the `helpers` is. `metric` is None, or from a round's outputs, its exact outputs and its rows'
  /// numbers to a number.
  OwnWorkload(const py::object& problem, const std::vector<double>& first_output, bool classifier,
              const std::vector<int>& labels, const py::object& metric, const OwnParts& helpers);

  [[nodiscard]] const std::shared_ptr<const Workload>& workload() const { return workload_; }

  /// Waits for the stragglers that are still in `f`, and lets no more in. The interpreter must not
  /// exit with a thread of C++ inside it.
  void close();

 private:
  class Gate;
  std::shared_ptr<Gate> gate_;
  std::shared_ptr<const Workload> workload_;
};

}  // namespace laggard::python
