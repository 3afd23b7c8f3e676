// What each column of a table is to a model.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/table.hpp"
#include "workloads/dataset.hpp"

namespace laggard {

struct Columns {
  /// None if the labels have a file of their own.
  std::optional<std::size_t> label;
  std::vector<std::size_t> numeric;
  std::vector<std::size_t> categorical;
  /// What was decided, for the user to see.
  std::vector<std::string> notes;
};

/// Throws InputError.
[[nodiscard]] Columns classify_columns(const Table& table, const DataOptions& options);

}  // namespace laggard
