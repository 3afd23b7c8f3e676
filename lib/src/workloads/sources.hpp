#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/array.hpp"
#include "numerics/precision.hpp"
#include "workloads/workload.hpp"

namespace laggard {

/// A source that gives each round the next batch of rows. The last batch may be short, and the
/// following round starts again from the first row.
[[nodiscard]] Source from_rows(std::string name, Batch data);

/// What a workload makes of a file.
struct Inputs {
  Matrix rows;
  /// How many there may be among the labels.
  std::size_t classes = 0;
  InputType type;
};

[[nodiscard]] InputType input_type_of(const Array& file);

/// Like from_rows, for the file `options.input` as converted by `prepare`. Labels are read from
/// `options.labels` if it is set.
[[nodiscard]] Source from_file(const WorkloadOptions& options,
                               const std::function<Inputs(Array&)>& prepare);

/// A source that gives each round its own seeded sample of the first `count` rows. The remaining
/// rows are reserved for pilot runs.
[[nodiscard]] Source sampled(const std::string& name, Batch data, std::size_t count);

/// The rows of `options.input`, or else seeded rows of `width` numbers uniform on [-3, 3].
[[nodiscard]] Source numbers(const WorkloadOptions& options, std::size_t width);

/// The same with a range for each column. `name` describes them: "uniform on NAME".
[[nodiscard]] Source numbers(const WorkloadOptions& options, std::vector<ColumnRange> box,
                             std::string_view name);

}  // namespace laggard
