// A sweep's jobs on their way to an executor's workers, and their scores on the way back.
#pragma once

#include <utility>
#include <vector>

#include "bindings.hpp"
#include "experiment/sweep/trials.hpp"

namespace laggard::python {

/// A PortableJob in types that Python can pickle.
using PlainJob = std::vector<std::pair<Keywords, std::size_t>>;

/// `run_jobs` takes a list of PlainJobs, and a function for each one's number and `run_job`'s
/// bytes.
[[nodiscard]] Delegate delegate_to(const py::object& run_jobs);

[[nodiscard]] std::vector<py::bytes> run_job(JobRunner& runner, const PlainJob& job);

}  // namespace laggard::python
