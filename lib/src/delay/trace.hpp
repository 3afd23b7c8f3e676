// Measured latencies, replayed.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <laggard/core/matrix.hpp>
#include <laggard/delay/delay.hpp>

namespace laggard {

struct Trace {
  /// What messages call it.
  std::string name;
  /// One column of samples, or a row per round and a column per worker. NaN is a lost reply.
  Matrix seconds;
};

/// The file of a `trace:FILE` spec; nothing for any other.
[[nodiscard]] std::optional<std::string> trace_file(std::string_view spec);

/// Reads a CSV, TSV or NPY file. Throws InputError.
[[nodiscard]] Trace read_trace(const std::filesystem::path& path, const TraceOptions& options);

/// One column is sampled from, in runs of `block` consecutive samples for neighbouring workers. A
/// table is replayed as it stands, over and over. A lost reply occupies its worker for the trace's
/// median. Throws InputError.
[[nodiscard]] Delay replay(Trace trace, std::size_t block);

}  // namespace laggard
