// Reads the class label of each row, and selects the two classes to train on.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/packed_array.hpp"
#include "io/table.hpp"
#include "workloads/dataset.hpp"

namespace laggard {

struct Labels {
  /// For messages: the file, or the file and the column.
  std::string source;
  std::vector<std::string> values;
};

/// labels_in and read_labels throw InputError for bad input, including a missing label.
[[nodiscard]] Labels labels_in(const PackedArray& array, std::string_view name);
[[nodiscard]] Labels labels_in(const Table& table, std::size_t col);
/// Reads the file `options.labels`, which must have one label for each of the input's `rows`.
[[nodiscard]] Labels read_labels(const DataOptions& options, std::size_t rows);

/// The rows of the two classes that are to be told apart.
struct ClassSelection {
  std::vector<std::size_t> rows;
  /// Whether each selected row is of the positive class.
  std::vector<bool> positive;
  std::string note;
};

/// Selects the two classes named in `classes`. If that is empty, the labels must have exactly two
/// classes, and the greater one is positive. Numbers are compared by value, so +1 and 1.0 are the
/// same class. Throws InputError.
[[nodiscard]] ClassSelection select_classes(const Labels& labels, std::string_view classes);

}  // namespace laggard
