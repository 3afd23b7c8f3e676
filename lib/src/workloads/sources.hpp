#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "io/array.hpp"
#include "workloads/workload.hpp"

namespace laggard {

/// Rounds take consecutive batches, and start over after the last, short one.
[[nodiscard]] Source from_rows(std::string name, Batch data);

/// The same for the rows that `prepare` makes of `options.input`, with `options.labels` if any.
[[nodiscard]] Source from_file(const WorkloadOptions& options, std::size_t classes,
                               const std::function<Matrix(Array&)>& prepare);

/// Each round takes its own seeded sample of the first `count` rows; the rest are for pilots.
[[nodiscard]] Source sampled(const std::string& name, Batch data, std::size_t count);

/// The rows of `options.input`, or else seeded rows of `width` numbers uniform on [-3, 3].
[[nodiscard]] Source numbers(const WorkloadOptions& options, std::size_t width);

}  // namespace laggard
