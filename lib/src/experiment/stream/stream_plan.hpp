#pragma once

#include <cstddef>
#include <memory>

#include "delay/arrivals.hpp"
#include "experiment/run/plan_maker.hpp"
#include "experiment/stream/stream_settings.hpp"

namespace laggard {

/// The settings of one group as a round, from which the code and the models are built.
[[nodiscard]] RunSettings group_settings(const StreamSettings& settings);

/// Null if the scheme forms no groups. `group` is the plan of `group_settings`.
[[nodiscard]] std::shared_ptr<const Code> stream_code(const StreamSettings& settings,
                                                      const RunPlan& group);
/// They have a new session, if the scheme needs one. Throws InputError.
[[nodiscard]] StreamOptions stream_options(const StreamSettings& settings, const RunPlan& group);

/// A stream's settings, with all that they name built and checked.
struct StreamPlan {
  /// Its `rate` and `requests` are always set.
  StreamSettings settings;
  RunPlan group;
  Arrivals arrivals;
  /// The requests a second that the workers could serve with no redundancy; infinite with no delay.
  double capacity = 0;

  [[nodiscard]] double load() const { return *settings.rate / capacity; }
  [[nodiscard]] std::size_t all_requests() const { return settings.warmup + *settings.requests; }
  /// An estimate of the peak.
  [[nodiscard]] double memory_bytes() const;
};

/// Throws InputError if anything is impossible or too large.
[[nodiscard]] StreamPlan make_stream_plan(StreamSettings settings, PlanMaker& maker);

}  // namespace laggard
