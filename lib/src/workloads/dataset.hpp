// Labelled examples for a two-class model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/limits.hpp"
#include "core/sparse_rows.hpp"
#include "io/array.hpp"
#include "numerics/compact_rows.hpp"

namespace laggard {

struct DataOptions {
  /// IDX, NPY, CSV, TSV or LIBSVM. If empty, the built-in images.
  std::string input;
  /// A file with the class of each row, for an input that holds none.
  std::string labels;
  /// The column of a table that holds the class, by name or by position from 1.
  std::string label_column;
  /// The negative class and the positive one, as "0,6". Rows of other classes are left out.
  std::string classes;
  /// Columns to one-hot encode though they hold numbers, or "all".
  std::string categorical;
  std::uint64_t max_memory = default_max_memory();
  /// How `input` is read if it is a table.
  bool no_header = false;
  std::string ignore_columns;

  [[nodiscard]] TableLayout table_layout() const { return {no_header, ignore_columns}; }
};

using Features = std::variant<CompactRows, SparseRows>;

struct Dataset {
  /// The dataset's name in reports.
  std::string name;
  /// Notes that tell the user how the file was interpreted.
  std::vector<std::string> notes;

  /// A row per example, exactly as the file has it.
  Features values;
  /// Whether each row is of the positive class.
  std::vector<bool> positive;
  /// Whether the features are pixels, and so share one unit.
  bool is_images = false;
  /// Empty if the features have no names. They are then numbered from `first_feature`.
  std::vector<std::string> feature_names;
  std::size_t first_feature = 1;

  [[nodiscard]] std::size_t rows() const { return positive.size(); }
  [[nodiscard]] std::size_t features() const;
  [[nodiscard]] std::string feature_name(std::size_t feature) const;
  /// The memory that the data and a model of it take together.
  [[nodiscard]] double training_bytes() const;
};

/// Throws InputError.
[[nodiscard]] Dataset read_dataset(const DataOptions& options);

}  // namespace laggard
