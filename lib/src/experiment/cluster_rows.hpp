// The setting rows for ClusterSettings, which any derived struct can add to its table.
#pragma once

#include "core/setting_rows.hpp"
#include "experiment/cluster_settings.hpp"

namespace laggard {

template <>
struct Spelling<Clock> : Choices<Clock> {
  static constexpr std::array names{"wall", "virtual"};
};

template <>
struct Spelling<Lie> {
  static Lie read(std::string_view text);
  static SettingValue show(const Lie& lie);
};

/// Workers' numbers, such as "3,17,40-45".
struct WorkersSpelling {
  static std::vector<std::size_t> read(std::string_view text);
  static SettingValue show(const std::vector<std::size_t>& workers);
};

/// Bytes a second: a plain number, or a size. A unit that may mean bits is refused.
struct RateSpelling : Spelling<double> {
  static double read(std::string_view text);
};

inline constexpr auto delay_forms =
    "const:TIME, uniform:LOW,HIGH, exp:MEAN, shifted-exp:SHIFT,MEAN,\n"
    "lognormal:MEDIAN,SIGMA, pareto:MIN,SHAPE, weibull:SCALE,SHAPE\n"
    "or trace:FILE";

inline constexpr Traits fault_traits = Trait::stragglers | Trait::of_cluster;

template <class S>
void add_straggler_rows(SettingRows<S>& rows) {
  rows.template add<&S::trace_column>(
      "trace-column", "NAME",
      "The column of the trace that holds the latencies: a name, a position from\n"
      "1, or STOP-START for the difference of two columns",
      fault_traits);
  rows.template add<&S::trace_unit>(
      "trace-unit", "UNIT",
      "The unit of the trace's latencies, if the file has none: us, ms, s, ...", fault_traits);
  rows.template add<&S::trace_where>(
      "trace-where", "CONDITION",
      "Use only the trace's rows that match, such as label=home; join several\n"
      "conditions with commas",
      fault_traits);
  rows.template add<&S::trace_ok>(
      "trace-ok", "CONDITION",
      "Which of the trace's rows succeeded, such as status=2xx; the other rows\n"
      "are replayed as lost replies",
      fault_traits);
  rows.template add<&S::trace_block>(
      "trace-block", "L",
      "Draw L consecutive samples of the trace at a time, so that slow requests\n"
      "that came together stay together",
      fault_traits);
  rows.template add<&S::drop>("drop", "P", "Lose each reply with probability P", fault_traits);
  rows.template add<&S::stragglers>(
      "stragglers", "S", "Lose the replies of exactly S workers in each round", fault_traits);
  rows.template add<&S::contiguous>(
      "contiguous", "", "Make the workers of --stragglers neighbours of each other", fault_traits);
  rows.template add<&S::burst>(
      "burst", "L",
      "Make the losses of --drop or --stragglers come in bursts of neighbouring\n"
      "workers, L long on average",
      fault_traits);
  rows.template add<&S::lost_workers, WorkersSpelling>(
      "lost-workers", "A,B",
      "Lose every reply of these workers, counted from 0, such as 3,17,40-45",
      Trait::named_workers | Trait::of_cluster);
  rows.template add<&S::liars>("liars", "E", "Make E workers in each round return wrong values",
                               Trait::lies | Trait::reads_reply | Trait::of_cluster);
  rows.template add<&S::lie>(
      "lie", "SPEC",
      "How the liars change their replies: noise:SIGMA adds noise, collude:SIGMA\n"
      "adds the same noise for all of them, scale:C multiplies by C, and silent\n"
      "sends nothing",
      Trait::lies | Trait::of_cluster);
  rows.template add<&S::slow_share>("slow-share", "P",
                                    "The share of the workers that are always slow, from 0 to 1",
                                    fault_traits);
  rows.template add<&S::slow_factor>("slow-factor", "F",
                                     "How many times as long the slow workers take", fault_traits);
  rows.template add<&S::latency>(
      "link-latency", "D", "The time that each task and each reply takes to cross the network",
      fault_traits | Trait::link);
  rows.template add<&S::bandwidth, RateSpelling>(
      "bandwidth", "B",
      "The bytes per second that a network link carries in each direction, such\n"
      "as 10MB; 0 means no limit",
      fault_traits | Trait::link | Trait::reads_input);
  rows.template add<&S::shared>("shared-link", "",
                                "Make all workers share one network link, instead of one each",
                                fault_traits | Trait::link);
}

template <class S>
void add_running_rows(SettingRows<S>& rows) {
  rows.template add<&S::clock>(
      "clock", "KIND",
      "virtual simulates time, so that results repeat exactly; wall runs in real\n"
      "time",
      Trait::of_cluster);
  rows.template add<&S::seed>("seed", "N", "The seed for all random choices", Trait::of_cluster);
  rows.template add<&S::threads>("threads", "T",
                                 "The number of threads to compute on; by default one per core",
                                 Trait::of_cluster);
  rows.template add<&S::max_memory, SizeSpelling>(
      "max-memory", "SIZE",
      "Refuse to start work that needs more memory than this, such as 2GB; by\n"
      "default half of the machine's memory",
      Trait::limit | Trait::of_round);
}

template <class S>
void add_price_rows(SettingRows<S>& rows) {
  rows.group("Prices");
  rows.template add<&S::price_hour>(
      "price-hour", "P", "The price of keeping one worker busy for an hour", Trait::price);
  rows.template add<&S::price_gb>(
      "price-gb", "P", "The price of sending a gigabyte of tasks and replies", Trait::price);
  rows.template add<&S::watts>(
      "watts", "W", "The power that one busy worker draws, for estimating energy", Trait::price);
}

}  // namespace laggard
