// The columns by which a table names its rows. Rows are read by their position, so an index that
// says something else must not be dropped in silence.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace laggard {

class Table;

/// Enough about an index column to compare it with that of another file.
struct RowIndex {
  /// In lower case. It is empty for the index that pandas and R write.
  std::string name;
  /// For messages: "x.csv, column 1, which starts with '18', '170' and '107'".
  std::string description;
  /// A hash of its cells, in their order.
  std::size_t digest = 0;
  /// Whether it only counts the rows, from 0 or from 1.
  bool counts_rows = false;
  /// Whether it has a number that is below an earlier one.
  bool is_shuffled = false;
};

/// Whether a column is called something like "id" and counts up by one.
[[nodiscard]] bool is_row_number_column(const Table& table, std::size_t col);

/// The unnamed first column, and those called something like "id".
[[nodiscard]] std::vector<RowIndex> row_indexes(const Table& table);

/// Throws InputError if the indexes show that the labels are not in the order of the inputs.
void check_same_order(std::span<const RowIndex> inputs, std::span<const RowIndex> labels);

/// Throws InputError if an index of the replies says that row n is not that of worker n.
void check_worker_order(const Table& replies);

}  // namespace laggard
