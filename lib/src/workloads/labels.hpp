// Reads the class label of each row, and selects the two classes to train on.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/packed_array.hpp"
#include "io/row_index.hpp"
#include "io/table.hpp"
#include "workloads/dataset.hpp"

namespace laggard {

struct Labels {
  /// For messages: the file, or the file and the column.
  std::string source;
  std::vector<std::string> values;
  std::vector<RowIndex> indexes;

  /// The memory for this many labels, and for selecting their rows.
  [[nodiscard]] static double bytes_for(std::size_t count) {
    return bytes_of(count, sizeof(std::string) + sizeof(std::size_t));
  }
  [[nodiscard]] double bytes() const { return bytes_for(values.size()); }
};

/// The column of the largest entry in a row of one-hot labels, which may be smoothed. `row` and
/// `name` are for the message. Throws InputError if the values name no single class.
[[nodiscard]] std::size_t hot_column(std::span<const double> values, std::size_t row,
                                     std::string_view name);

/// labels_in and read_labels throw InputError for bad input, including a missing label.
[[nodiscard]] Labels labels_in(const PackedArray& array, std::string_view name,
                               MemoryBudget budget);
[[nodiscard]] Labels labels_in(const Table& table, std::size_t col, const DataOptions& options);
/// Reads the file `options.labels`, which must have one label for each of the input's `rows`, in
/// the order of the input's `indexes`.
[[nodiscard]] Labels read_labels(const DataOptions& options, std::size_t rows,
                                 std::span<const RowIndex> indexes, MemoryBudget budget);

/// For the end of a message: the likely reason why there are `labels` labels for `rows` rows.
[[nodiscard]] std::string_view explain_label_count(std::size_t labels, std::size_t rows);

/// The rows of the two classes that are to be told apart.
struct ClassSelection {
  std::vector<std::size_t> rows;
  /// Whether each selected row is of the positive class.
  std::vector<bool> positive;
  std::string note;
};

/// Selects the two classes named in `classes`. If that is empty, the labels must have exactly two
/// classes, and the greater one is positive. Numbers are compared by value, so +1 and 1.0 are the
/// same class, and single quotes around a label are dropped. `budget` must not count the labels
/// yet. Throws InputError.
[[nodiscard]] ClassSelection select_classes(const Labels& labels, std::string_view classes,
                                            MemoryBudget budget);

}  // namespace laggard
