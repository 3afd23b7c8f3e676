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

/// Refuses a path whose extension write_array does not know, before any work is done for it.
void check_array_path(const std::filesystem::path& path);

/// Writes NPY, CSV or TSV, as the file's extension says; a stream without one gets CSV. In NPY a
/// row has the dimensions `row_shape`, if there are any. The caller commits the file.
void write_array(OutputFile& file, MatrixView values, std::span<const std::size_t> row_shape = {});

/// Writes a plain vector to NPY, or rows of `name(i)` and value i below a `header` to CSV or TSV.
void write_named_values(OutputFile& file, std::span<const double> values,
                        const std::array<std::string_view, 2>& header,
                        const std::function<std::string(std::size_t)>& name);

}  // namespace laggard
