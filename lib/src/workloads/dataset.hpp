// Labelled examples for a two-class model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/limits.hpp"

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
};

struct Dataset {
  /// What reports call it.
  std::string name;
  /// What the reader decided, for the user to see.
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] std::size_t features() const;
};

/// Throws InputError.
[[nodiscard]] Dataset read_dataset(const DataOptions& options);

}  // namespace laggard
