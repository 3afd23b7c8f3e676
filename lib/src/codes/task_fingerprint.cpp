#include "codes/task_fingerprint.hpp"

#include <algorithm>
#include <cmath>

#include "core/golden_sequence.hpp"
#include "numerics/geometry.hpp"
#include "numerics/precision.hpp"

namespace laggard {

TaskFingerprint TaskFingerprint::of(MatrixView inputs, MatrixView tasks) {
  Rows rows(inputs);
  for (std::size_t n = 0; n < tasks.rows(); ++n) rows.starts.push_back(tasks.row(n).data());
  const DistinctRows distinct = distinct_rows(rows);
  const std::vector<ColumnRange> ranges = column_ranges(inputs);

  TaskFingerprint fingerprint;
  for (std::size_t n = 0; n < tasks.rows(); ++n) {
    const std::size_t first = distinct.firsts[distinct.kind_of[inputs.rows() + n]];
    fingerprint.copy_of.push_back(first < inputs.rows() ? std::optional(first) : std::nullopt);
    double sum = 0;
    for (std::size_t c = 0; c < tasks.cols(); ++c) {
      // Halving keeps the differences from overflowing.
      const double low = ranges[c].low / 2;
      const double width = ranges[c].high / 2 - low;
      if (width > 0) sum += (2 * golden_sequence(c + 2) - 1) * (tasks(n, c) / 2 - low) / width;
    }
    fingerprint.positions.push_back(sum / std::sqrt(static_cast<double>(tasks.cols())));
  }
  return fingerprint;
}

bool TaskFingerprint::matches(const TaskFingerprint& other) const {
  return copy_of == other.copy_of &&
         std::ranges::equal(positions, other.positions,
                            [](double a, double b) { return std::abs(a - b) <= 1e-4; });
}

}  // namespace laggard
