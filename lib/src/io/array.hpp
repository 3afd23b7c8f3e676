#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "core/memory_budget.hpp"
#include "io/packed_array.hpp"
#include "io/row_index.hpp"

namespace laggard {

/// Numbers from an NPY, IDX, CSV or TSV file.
struct Array {
  /// A row per entry of the first dimension; the other dimensions are flattened in C order.
  Matrix values;
  /// The dimensions as the file has them.
  std::vector<std::size_t> shape;
  /// A sentence for each part of a table that was left out, such as an index or a row of totals.
  /// They are for the user to see.
  std::vector<std::string> notes;
  std::vector<RowIndex> indexes;
  /// Whether the file held float32.
  bool is_single = false;

  [[nodiscard]] double bytes() const { return bytes_of(values.values().size(), sizeof(double)); }
};

/// Which missing values an array may have.
enum class Gaps {
  /// No value may be missing: NaN, infinity and empty cells are refused.
  none,
  /// Whole rows may be missing, and are read as NaN. They stand for replies that never arrived.
  rows,
  /// Any cell may be missing, and is read as NaN.
  cells,
};

/// What the user says about a table, through --no-header and --ignore-columns.
struct TableLayout {
  bool no_header = false;
  /// Names, or positions from 1, with commas between them.
  std::string ignore_columns;

  /// Throws InputError if anything is said, since the file `name` is in a `format` without columns.
  void refuse_for(std::string_view name, std::string_view format) const;
};

struct ReadOptions {
  Gaps gaps = Gaps::none;
  std::uint64_t max_memory = default_max_memory();
  /// Absent for a file that has no such flags, so that no message advises them.
  std::optional<TableLayout> layout;
  /// The part of `max_memory` that the caller is using, such as for another file.
  double held_memory = 0;

  [[nodiscard]] MemoryBudget budget() const {
    return MemoryBudget(max_memory).holding(held_memory);
  }
  /// These options, for as long as `bytes` are in memory too.
  [[nodiscard]] ReadOptions holding(std::string_view bytes) const;
};

/// Reads a file, gzipped or not, and detects its format from its content. Throws InputError.
[[nodiscard]] Array read_array(const std::filesystem::path& path, const ReadOptions& options = {});

/// Like read_array, for bytes in memory. `name` identifies them in error messages.
[[nodiscard]] Array parse_array(std::string_view bytes, std::string_view name,
                                const ReadOptions& options = {});

/// Whether the bytes are an NPY or IDX file. Anything else is read as a text table.
[[nodiscard]] bool is_packed_array(std::string_view bytes);

/// A view of the array in NPY or IDX bytes, which lets the caller decode only the rows that it
/// needs. Throws InputError.
[[nodiscard]] PackedArray parse_packed_array(std::string_view bytes, std::string_view name);

/// Throws InputError if the values of one row hold infinity, or a NaN that `gaps` does not allow.
/// `row` and `name` are for the message.
void check_gaps(std::span<const double> values, std::size_t row, std::string_view name, Gaps gaps);

}  // namespace laggard
