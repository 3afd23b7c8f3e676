#include "codes/task_fingerprint.hpp"

#include <algorithm>
#include <cmath>

#include "core/golden_sequence.hpp"
#include "numerics/geometry.hpp"
#include "numerics/precision.hpp"

namespace laggard {
namespace {

std::vector<double> positions_within(const std::vector<ColumnRange>& ranges, MatrixView rows) {
  std::vector<double> positions;
  for (std::size_t n = 0; n < rows.rows(); ++n) {
    double sum = 0;
    for (std::size_t c = 0; c < rows.cols(); ++c) {
      // Halving keeps the differences from overflowing.
      const double low = ranges[c].low / 2;
      const double width = ranges[c].high / 2 - low;
      if (width > 0) sum += (2 * golden_sequence(c + 2) - 1) * (rows(n, c) / 2 - low) / width;
    }
    positions.push_back(sum / std::sqrt(static_cast<double>(rows.cols())));
  }
  return positions;
}

bool same_positions(const std::vector<double>& first, const std::vector<double>& second) {
  return std::ranges::equal(first, second,
                            [](double a, double b) { return std::abs(a - b) <= 1e-4; });
}

}  // namespace

TaskFingerprint TaskFingerprint::of(MatrixView inputs, MatrixView tasks) {
  Rows rows(inputs);
  for (std::size_t n = 0; n < tasks.rows(); ++n) rows.starts.push_back(tasks.row(n).data());
  const DistinctRows distinct = distinct_rows(rows);
  const std::vector<ColumnRange> ranges = column_ranges(inputs);

  TaskFingerprint fingerprint{.positions = positions_within(ranges, tasks),
                              .input_positions = positions_within(ranges, inputs)};
  for (std::size_t n = 0; n < tasks.rows(); ++n) {
    const std::size_t first = distinct.firsts[distinct.kind_of[inputs.rows() + n]];
    fingerprint.copy_of.push_back(first < inputs.rows() ? std::optional(first) : std::nullopt);
  }
  return fingerprint;
}

bool TaskFingerprint::matches(const TaskFingerprint& other) const {
  return copy_of == other.copy_of && same_positions(positions, other.positions) &&
         (input_positions.empty() || other.input_positions.empty() ||
          same_positions(input_positions, other.input_positions));
}

}  // namespace laggard
