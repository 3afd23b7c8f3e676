#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <laggard/core/matrix.hpp>

namespace laggard {

/// Enough about each task to tell whether two encodings gave every worker the same thing. Inputs
/// that were saved with fewer digits match, unless that changed which task is which.
struct TaskFingerprint {
  /// For each task, the first input that it equals, if any.
  std::vector<std::optional<std::size_t>> copy_of;
  /// For each task, a fixed weighted sum of its values, each in units of its column's range.
  std::vector<double> positions;
  /// The same for each input, since a code that sorts them gives the same tasks for any order. It
  /// is empty if a record lacks it.
  std::vector<double> input_positions;

  [[nodiscard]] static TaskFingerprint of(MatrixView inputs, MatrixView tasks);
  [[nodiscard]] bool matches(const TaskFingerprint& other) const;
};

}  // namespace laggard
