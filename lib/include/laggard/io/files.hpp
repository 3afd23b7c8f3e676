#pragma once

#include <filesystem>

#include <laggard/core/matrix.hpp>

namespace laggard {

/// The numbers in an NPY, IDX, CSV or TSV file, gzipped or not: a row per entry of the first
/// dimension, with the others flattened. Throws InputError, also for NaN and empty cells.
[[nodiscard]] Matrix read_matrix(const std::filesystem::path& path);

/// Writes .npy, .csv or .tsv, as the extension says. A failure leaves an earlier file as it was.
/// Throws InputError for a path that cannot be written, and Error if writing fails.
void write_matrix(const std::filesystem::path& path, MatrixView values);

}  // namespace laggard
