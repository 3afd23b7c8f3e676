// LIBSVM and SVMlight: a line per example, such as "+1 3:0.5 17:1 # remark".
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/memory_budget.hpp"
#include "core/sparse_rows.hpp"

namespace laggard {

struct Libsvm {
  SparseRows values;
  /// The label of each row, as written in the file.
  std::vector<std::string> labels;
  /// The file's index for column 0: 0 if that index occurs, and else 1.
  std::size_t first_index = 1;
};

/// Whether the text looks like LIBSVM. `text` must come from decode_text.
[[nodiscard]] bool is_libsvm(std::string_view text);

/// The examples in text that passes is_libsvm. `budget` must not count the text yet. Throws
/// InputError.
[[nodiscard]] Libsvm parse_libsvm(std::string_view text, std::string_view name,
                                  MemoryBudget budget);

}  // namespace laggard
