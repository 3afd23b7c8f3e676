#pragma once

#include <cstddef>

#include <laggard/round/scheme.hpp>

namespace laggard {

struct BackupOptions {
  std::size_t points = 0;
  /// Each worker beyond `points` adds one call of `f` to what a round may spend.
  std::size_t workers = 0;
  /// What a call of the cheap model costs, in calls of `f`.
  double cost = 0;
  /// Spends it all at the start: each spare worker runs the cheap model on as many inputs as fit in
  /// one call of `f`. That suits a deadline which leaves no time for a second try.
  bool upfront = false;
};

/// The inputs go to `f`, and spare workers run the round's `helper`, a cheaper model. Its replies
/// stand in for lost ones, corrected by the inputs that have both.
///
/// The cheap model sees each input once, and the rest of the budget goes on exact copies of late
/// inputs. They are sent once there is enough for all of those, or else halfway to the deadline, to
/// the inputs whose two highest cheap outputs are closest. If the budget cannot cover every input,
/// the cheap model too gets only the late ones.
[[nodiscard]] Scheme backup(const BackupOptions& options);

}  // namespace laggard
