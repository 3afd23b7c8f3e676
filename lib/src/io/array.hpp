#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "core/limits.hpp"
#include "io/packed.hpp"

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
};

/// What may be absent from an array.
enum class Gaps {
  /// Nothing: NaN, infinity and empty cells are refused.
  none,
  /// Whole rows, which read as NaN: replies that never came.
  rows,
  /// Any cell, which reads as NaN.
  cells,
};

struct ReadOptions {
  Gaps gaps = Gaps::none;
  std::uint64_t max_memory = default_max_memory();
};

/// Reads a file, gzipped or not, and tells its format from its content. Throws InputError.
[[nodiscard]] Array read_array(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same from memory; messages call the bytes `name`.
[[nodiscard]] Array parse_array(std::string_view bytes, std::string_view name,
                                const ReadOptions& options = {});

/// Whether bytes are NPY or IDX. Any others are read as a table of text.
[[nodiscard]] bool is_packed_array(std::string_view bytes);

/// A view of the array in such bytes, for reading only some of its rows. Throws InputError.
[[nodiscard]] PackedArray parse_packed_array(std::string_view bytes, std::string_view name);

/// Refuses the values of that array's `row` if they hold infinity, or NaN that `gaps` rules out.
void check_gaps(std::span<const double> values, std::size_t row, std::string_view name, Gaps gaps);

}  // namespace laggard
