#include "experiment/cluster_rows.hpp"

#include <set>

#include <fmt/ranges.h>

#include "core/limits.hpp"
#include "core/require.hpp"

namespace laggard {

constexpr auto value_names(Lie::Kind) { return std::array{"noise", "scale", "collude", "silent"}; }

template <>
struct Spelling<Lie> {
  static Lie read(std::string_view text) {
    const auto [name, size] = split_spec(text);
    const auto kind = value_named<Lie::Kind>("lie", name);
    require(size.empty() == (kind == Lie::Kind::silent),
            "a lie is noise:SIGMA, scale:C, collude:SIGMA or silent, not '{}'", text);
    const Lie lie{kind, size.empty() ? 0 : parse_number(size)};
    require(kind == Lie::Kind::scale || lie.size >= 0, "a lie's sigma must be 0 or more");
    return lie;
  }
  static SettingValue show(const Lie& lie) {
    const std::string name(name_of(lie.kind));
    return lie.kind == Lie::Kind::silent ? name : fmt::format("{}:{}", name, lie.size);
  }
};

/// Workers' numbers, such as "3,17,40-45".
struct WorkersSpelling {
  static std::vector<std::size_t> read(std::string_view text) {
    std::set<std::size_t> workers;
    for (const std::string_view part : split(text, ',')) {
      const std::size_t dash = part.find('-', 1);
      const std::size_t first = parse_count(part.substr(0, dash));
      const std::size_t last = dash == part.npos ? first : parse_count(part.substr(dash + 1));
      require(first <= last && last < max_workers, "'{}' is no range of workers", part);
      for (std::size_t worker = first; worker <= last; ++worker) workers.insert(worker);
    }
    return {workers.begin(), workers.end()};
  }
  static SettingValue show(const std::vector<std::size_t>& workers) {
    return workers.empty() ? SettingValue() : fmt::format("{}", fmt::join(workers, ","));
  }
};

/// Bytes a second: a plain number, or a size. A unit that may mean bits is refused.
struct RateSpelling : Spelling<double> {
  static double read(std::string_view text) {
    text = trim(text);
    // Links are sold in bits a second, which people write as 10Mb, 10mb, 10Mbit/s or 10Mbps.
    const std::size_t bits = std::min(text.find('b'), lower_case(text).find("bit"));
    if (bits != std::string_view::npos && bits > 0) {
      const std::string as_bytes = std::string(text.substr(0, bits)) + 'B';
      refuse(
          "'{}' may mean bits, but this is in bytes a second; write {}MB for bits, or {} for bytes",
          text, static_cast<double>(parse_bytes(as_bytes)) / 8e6, as_bytes);
    }
    return text.ends_with('B') ? static_cast<double>(parse_bytes(text)) : parse_number(text);
  }
};

SettingTable<ClusterSettings> straggler_rows() {
  using S = ClusterSettings;
  static const SettingRows<S> rows{
      row<&S::trace_column>(
          "trace-column", "NAME",
          "The column of the trace that holds the latencies: a name, a position from\n"
          "1, or STOP-START for the difference of two columns",
          fault_traits),
      row<&S::trace_unit>("trace-unit", "UNIT",
                          "The unit of the trace's latencies, if the file has none: us, ms, s, ...",
                          fault_traits),
      row<&S::trace_where>(
          "trace-where", "CONDITION",
          "Use only the trace's rows that match, such as label=home; join several\n"
          "conditions with commas",
          fault_traits),
      row<&S::trace_ok>("trace-ok", "CONDITION",
                        "Which of the trace's rows succeeded, such as status=2xx; the other rows\n"
                        "are replayed as lost replies",
                        fault_traits),
      row<&S::trace_block>(
          "trace-block", "L",
          "Draw L consecutive samples of the trace at a time, so that slow requests\n"
          "that came together stay together",
          fault_traits),
      row<&S::drop>("drop", "P", "Lose each reply with probability P", fault_traits),
      row<&S::stragglers>("stragglers", "S", "Lose the replies of exactly S workers in each round",
                          fault_traits),
      row<&S::contiguous>("contiguous", "",
                          "Make the workers of --stragglers neighbours of each other",
                          fault_traits),
      row<&S::burst>("burst", "L",
                     "Make the losses of --drop or --stragglers come in bursts of neighbouring\n"
                     "workers, L long on average",
                     fault_traits),
      row<&S::lost_workers, WorkersSpelling>(
          "lost-workers", "A,B",
          "Lose every reply of these workers, counted from 0, such as 3,17,40-45",
          Trait::named_workers | Trait::of_cluster),
      row<&S::liars>("liars", "E", "Make E workers in each round return wrong values",
                     Trait::lies | Trait::reads_reply | Trait::of_cluster),
      row<&S::lie>("lie", "SPEC",
                   "How the liars change their replies: noise:SIGMA adds noise, collude:SIGMA\n"
                   "adds the same noise for all of them, scale:C multiplies by C, and silent\n"
                   "sends nothing",
                   Trait::lies | Trait::of_cluster),
      row<&S::slow_share>("slow-share", "P",
                          "The share of the workers that are always slow, from 0 to 1",
                          fault_traits),
      row<&S::slow_factor>("slow-factor", "F", "How many times as long the slow workers take",
                           fault_traits),
      row<&S::latency>("link-latency", "D",
                       "The time that each task and each reply takes to cross the network",
                       fault_traits | Trait::link),
      row<&S::bandwidth, RateSpelling>(
          "bandwidth", "B",
          "The bytes per second that a network link carries in each direction, such\n"
          "as 10MB; 0 means no limit",
          fault_traits | Trait::link | Trait::reads_input),
      row<&S::shared>("shared-link", "",
                      "Make all workers share one network link, instead of one each",
                      fault_traits | Trait::link),
  };
  return rows;
}

SettingTable<ClusterSettings> running_rows() {
  using S = ClusterSettings;
  static const SettingRows<S> rows{
      row<&S::clock>("clock", "KIND",
                     "virtual simulates time, so that results repeat exactly; wall runs in real\n"
                     "time",
                     Trait::of_cluster),
      row<&S::seed>("seed", "N", "The seed for all random choices", Trait::of_cluster),
      row<&S::threads>("threads", "T",
                       "The number of threads to compute on; by default one per core",
                       Trait::of_cluster),
  };
  return rows;
}

SettingTable<ClusterSettings> price_rows() {
  using S = ClusterSettings;
  static const SettingRows<S> rows{
      "Prices",
      row<&S::price_hour>("price-hour", "P", "The price of keeping one worker busy for an hour",
                          Trait::price),
      row<&S::price_gb>("price-gb", "P", "The price of sending a gigabyte of tasks and replies",
                        Trait::price),
      row<&S::watts>("watts", "W", "The power that one busy worker draws, for estimating energy",
                     Trait::price),
  };
  return rows;
}

}  // namespace laggard
