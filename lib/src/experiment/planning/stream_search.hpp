// The fewest workers, and the scheme, for a stream of requests.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "experiment/planning/goal.hpp"
#include "experiment/stream/stream_run.hpp"
#include "experiment/supervision.hpp"

namespace laggard {

/// A scheme on the fewest workers with which it meets the goal, or else on the most allowed.
struct StreamCandidate {
  StreamPlan plan;
  /// From requests that the search did not see.
  StreamFigures figures;
  bool meets = false;
};

struct StreamChoice {
  StreamSettings base;
  Goal goal;
  /// The best variant of each scheme. Those that meet the goal come first, by their workers and
  /// then by their work.
  std::vector<StreamCandidate> candidates;
  std::vector<std::string> warnings;

  [[nodiscard]] const StreamCandidate& pick() const { return candidates.front(); }
};

/// Whether the search takes this setting of a stream or of a goal. It chooses the others itself.
[[nodiscard]] bool concerns_stream_search(const Setting& setting);

/// Throws InputError and Stopped.
[[nodiscard]] StreamChoice search_streams(StreamSettings base, Goal goal,
                                          const Supervision& supervision);

}  // namespace laggard
