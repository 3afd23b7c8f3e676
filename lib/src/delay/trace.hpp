// A delay model that replays measured latencies.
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
  /// The trace's name in error messages.
  std::string name;
  /// One column of samples, or a row per round and a column per worker. NaN is a lost reply.
  Matrix seconds;
};

/// The file of a `trace:FILE` spec; nothing for any other.
[[nodiscard]] std::optional<std::string> trace_file(std::string_view spec);

/// Reads a CSV, TSV or NPY file. Throws InputError.
[[nodiscard]] Trace read_trace(const std::filesystem::path& path, const TraceOptions& options);

/// A trace with one column is sampled at random, and each group of `block` neighbouring workers
/// gets consecutive samples. A trace with a column per worker is replayed in order, and repeats
/// when it ends. A lost reply keeps its worker busy for the trace's median latency. Throws
/// InputError.
[[nodiscard]] Delay replay(Trace trace, std::size_t block);

}  // namespace laggard
