// What the name of a column in a trace says about it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <laggard/core/duration.hpp>

namespace laggard {

struct ColumnName {
  enum class Kind {
    /// "w3", "tokens", or no name.
    unknown,
    /// "latency", "rtt_ms", "response time".
    latency,
    /// "time", "t (s)": how long something took, or when it happened.
    time,
    /// "request", "worker_id", "timestamp".
    label,
    /// "status", "exit_code", "success".
    status,
    /// "bytes", "response_size", "retries".
    amount,
  };

  /// Which end of a request it marks: "start_time" and "finished", for example.
  enum class Edge { none, start, stop };

  /// Its part in a summary of many requests.
  enum class Summary {
    none,
    /// "percentile", "quantile".
    rank,
    /// "count", "frequency", "percent": it may weigh the rows, or be a detail of each request.
    weight,
    /// "mean", "p99", "max_ms".
    statistic,
  };

  Kind kind = Kind::unknown;
  std::optional<Duration> unit;
  /// The name's letters, without digits or punctuation. "w0" and "w1" have the same stem.
  std::string stem;
  Edge edge = Edge::none;
  Summary summary = Summary::none;
  /// Whether it can only mean the time of a whole request: "latency" or "total_ms", but not
  /// "queue_delay" or "timeout_ms".
  bool is_whole_time = false;
  /// Whether words in such a column are likely to say how a request ended: "result", "outcome".
  bool may_hold_outcomes = false;

  [[nodiscard]] bool is_time() const {
    return kind == Kind::latency || kind == Kind::time || (kind == Kind::unknown && unit);
  }
};

/// Accepts names in snake_case, in camelCase, and with spaces between the words.
[[nodiscard]] ColumnName parse_column_name(std::string_view name);

/// The unit of time that a word such as "ms", "sec" or "Seconds" names.
[[nodiscard]] std::optional<Duration> unit_named(std::string_view word);

/// The short name of such a unit.
[[nodiscard]] std::string_view unit_symbol(Duration unit);

}  // namespace laggard
