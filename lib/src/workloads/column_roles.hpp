// Decides the role of each column of a table: label, numeric feature or categorical feature.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/table.hpp"
#include "workloads/dataset.hpp"

namespace laggard {

struct ColumnRoles {
  /// The label column. It is absent if the labels come from a separate file.
  std::optional<std::size_t> label;
  std::vector<std::size_t> numeric;
  std::vector<std::size_t> categorical;
  /// Notes that tell the user how the columns were interpreted.
  std::vector<std::string> notes;
};

/// Throws InputError.
[[nodiscard]] ColumnRoles classify_columns(const Table& table, const DataOptions& options);

}  // namespace laggard
