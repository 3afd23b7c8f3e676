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
  };

  Kind kind = Kind::unknown;
  std::optional<Duration> unit;
  /// The name's letters, without digits or punctuation. "w0" and "w1" have the same stem.
  std::string stem;
};

/// Accepts names in snake_case, in camelCase, and with spaces between the words.
[[nodiscard]] ColumnName parse_column_name(std::string_view name);

/// The unit of time that a word such as "ms", "sec" or "Seconds" names.
[[nodiscard]] std::optional<Duration> unit_named(std::string_view word);

}  // namespace laggard
