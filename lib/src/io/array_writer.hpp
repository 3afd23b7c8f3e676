#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <laggard/core/matrix.hpp>

#include "io/output_file.hpp"

namespace laggard {

/// Throws InputError if write_array does not support the path's extension. Call this before
/// computing the values, so that a bad path fails early.
void check_array_path(const std::filesystem::path& path);

/// Writes NPY, CSV or TSV, according to the file's extension. A stream with no known extension gets
/// CSV. In NPY, each row has the shape `row_shape`, unless that is empty. The caller commits the
/// file.
void write_array(OutputFile& file, MatrixView values, std::span<const std::size_t> row_shape = {});

/// Writes a vector. NPY gets only the values. CSV and TSV get `header`, and then one row for each
/// value: `name(i)` and `values[i]`.
void write_named_values(OutputFile& file, std::span<const double> values,
                        const std::array<std::string_view, 2>& header,
                        const std::function<std::string(std::size_t)>& name);

}  // namespace laggard
