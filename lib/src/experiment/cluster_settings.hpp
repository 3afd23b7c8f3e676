#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <laggard/runtime/cluster.hpp>

#include "core/named_values.hpp"
#include "core/purpose.hpp"
#include "experiment/prices.hpp"

namespace laggard {

/// What every kind of experiment says about its cluster, beyond the workers and their delays.
struct ClusterSettings : Faults, Link, Prices {
  std::string trace_column;
  std::string trace_unit;
  std::size_t trace_block = 1;
  std::string trace_where;
  std::string trace_ok;

  Clock clock = Clock::virtual_time;
  std::uint64_t seed = 1;
  std::optional<std::size_t> threads;
  /// The caller's own delay models, by the names that a delay's setting may then have.
  std::map<std::string, Delay> own_delays;

  [[nodiscard]] TraceOptions trace_options() const {
    return {trace_column, trace_unit, trace_block, trace_where, trace_ok};
  }
  /// Reads the trace that `spec` may name. Throws InputError.
  [[nodiscard]] Delay make_delay(const std::string& spec) const {
    return own_delays.contains(spec) ? own_delays.at(spec) : parse_delay(spec, trace_options());
  }
  [[nodiscard]] ClusterOptions cluster_options(std::size_t workers, Delay delay) const;
};

/// Throws InputError for what is impossible on this many workers.
void check(const ClusterSettings& settings, std::size_t workers);

/// If more workers lie than the scheme tolerates, a sentence that says so. Otherwise it is empty.
[[nodiscard]] std::string warning_of_liars(const Faults& faults, std::size_t tolerated);

constexpr auto value_names(Clock) { return std::array{"wall", "virtual"}; }

/// The seed for pilot runs. Its draws are independent of those of `seed`.
[[nodiscard]] inline std::uint64_t pilot_seed(std::uint64_t seed) {
  return RandomStream(seed, Purpose::pilot).bits();
}

}  // namespace laggard
