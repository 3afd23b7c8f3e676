// The class of each row, and the choice of two classes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/packed.hpp"
#include "io/table.hpp"
#include "workloads/dataset.hpp"

namespace laggard {

struct Labels {
  /// For messages: the file, or the file and the column.
  std::string source;
  std::vector<std::string> values;
};

/// These three throw InputError, also if a label is missing.
[[nodiscard]] Labels labels_in(const PackedArray& array, std::string_view name);
[[nodiscard]] Labels labels_in(const Table& table, std::size_t col);
/// From `options.labels`, which must have one for each of the input's `rows`.
[[nodiscard]] Labels read_labels(const DataOptions& options, std::size_t rows);

/// The rows of the two classes that are to be told apart.
struct Selection {
  std::vector<std::size_t> rows;
  /// For each of those rows.
  std::vector<bool> positive;
  std::string note;
};

/// The two that `classes` names, or else the only two, of which the greater is positive. Numbers
/// are compared by value, so +1 and 1.0 are one class. Throws InputError.
[[nodiscard]] Selection select_classes(const Labels& labels, std::string_view classes);

}  // namespace laggard
