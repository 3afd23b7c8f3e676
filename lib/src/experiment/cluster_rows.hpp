// The rows for ClusterSettings, in the table of any struct that derives from it.
#pragma once

#include "experiment/cluster_settings.hpp"
#include "experiment/setting_rows.hpp"

namespace laggard {

template <>
struct Spelling<Clock> : Choices<Clock> {
  static constexpr std::array names{"wall", "virtual"};
};

/// Bytes a second: a plain number, or a size.
struct RateSpelling : Spelling<double> {
  static double read(std::string_view text) {
    const bool has_unit = text.ends_with('B') || text.ends_with('b');
    return has_unit ? static_cast<double>(parse_bytes(text)) : parse_number(text);
  }
};

inline constexpr auto delay_forms =
    "const:TIME, uniform:LOW,HIGH, exp:MEAN, shifted-exp:SHIFT,MEAN,\n"
    "lognormal:MEDIAN,SIGMA, pareto:MIN,SHAPE, weibull:SCALE,SHAPE\n"
    "or trace:FILE";

template <class S>
void add_straggler_rows(SettingRows<S>& rows) {
  rows.template add<&S::trace_column>("trace-column", "NAME",
                                      "The trace's column to sample, by name or position from 1");
  rows.template add<&S::trace_unit>("trace-unit", "UNIT",
                                    "The trace's unit, if its header has none: us, ms, s, ...");
  rows.template add<&S::trace_block>("trace-block", "L",
                                     "Sample the trace in blocks of L, to keep its correlation");
  rows.template add<&S::drop>("drop", "P", "Lose each reply with probability P");
  rows.template add<&S::stragglers>("stragglers", "S", "Lose exactly S replies a round");
  rows.template add<&S::contiguous>("contiguous", "", "Make the stragglers all neighbours");
  rows.template add<&S::burst>("burst", "L", "Lose runs of neighbours, L long on average");
  rows.template add<&S::slow_share>("slow-share", "P", "The share of workers that are always slow");
  rows.template add<&S::slow_factor>("slow-factor", "F", "How many times longer they take");
  rows.template add<&S::latency>("link-latency", "D", "What each task and reply takes to travel");
  rows.template add<&S::bandwidth, RateSpelling>(
      "bandwidth", "B", "Bytes a second of a link, each way, such as 10MB; 0 for no limit");
  rows.template add<&S::shared>("shared-link", "", "All workers share one link");
}

template <class S>
void add_running_rows(SettingRows<S>& rows) {
  rows.template add<&S::clock>("clock", "KIND", "virtual (simulated, repeatable) or wall");
  rows.template add<&S::seed>("seed", "N", "Fixes every random draw");
  rows.template add<&S::threads>("threads", "T", "Pool threads; by default one a core");
  rows.template add<&S::max_memory, SizeSpelling>(
      "max-memory", "SIZE", "Refuse work that needs more, such as 2GB; by default half of RAM");
}

template <class S>
void add_price_rows(SettingRows<S>& rows) {
  rows.group("Prices");
  rows.template add<&S::price_hour>("price-hour", "P", "Money for an hour of one busy worker");
  rows.template add<&S::price_gb>("price-gb", "P", "Money for a gigabyte of tasks and replies");
  rows.template add<&S::watts>("watts", "W", "The power of one busy worker");
}

}  // namespace laggard
