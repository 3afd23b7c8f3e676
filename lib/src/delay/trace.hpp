// A delay model that replays measured latencies.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/core/matrix.hpp>
#include <laggard/delay/delay.hpp>

namespace laggard {

struct Trace {
  /// The trace's name in error messages.
  std::string name;
  /// One column of samples, or a row per round and a column per worker. NaN is a lost reply.
  Matrix seconds;
  /// Which part of the file this is, such as "column 'rtt', in ms".
  std::string source;
  /// What may make the reading wrong. Usually empty.
  std::string warning;
  /// Whether the columns are unnamed or named like w0 and w1. Others, such as "connect" and
  /// "total", may be no workers at all.
  bool has_numbered_columns = true;
};

/// The latencies of the replies that arrived, in increasing order.
[[nodiscard]] std::vector<double> sorted_latencies(const Trace& trace);

/// One line for the user: the source, the count, the median, the p99 and the share lost. Throws
/// InputError if every reply is lost.
[[nodiscard]] std::string summary_of(const Trace& trace);

/// The file of a `trace:FILE` spec; nothing for any other.
[[nodiscard]] std::optional<std::string> trace_file(std::string_view spec);

/// Reads a CSV, TSV, JSON, JSON Lines or NPY file. Throws InputError.
[[nodiscard]] Trace read_trace(const std::filesystem::path& path, const TraceOptions& options);

/// Like read_trace, for bytes in memory. `name` identifies them in messages.
[[nodiscard]] Trace parse_trace(std::string_view bytes, const std::string& name,
                                const TraceOptions& options);

/// Traces are read deep inside plans and sweeps, so the program and the Python package learn of
/// them as from a log. The listener gets each trace that read_trace reads, on that thread.
using TraceListener = void (*)(const Trace&);
void set_trace_listener(TraceListener listener);

/// A trace with one column is sampled at random, and each group of `block` neighbouring workers
/// gets consecutive samples. A trace with a column per worker is replayed in order, and repeats
/// when it ends. A lost reply keeps its worker busy for the trace's median latency. Throws
/// InputError.
[[nodiscard]] Delay replay(Trace trace, std::size_t block);

}  // namespace laggard
