#pragma once

#include <laggard/round/outcome.hpp>
#include <laggard/round/scheme.hpp>

namespace laggard {

/// State that lasts from round to round. Schemes are immutable, so whatever learns lives here: a
/// session gives each round a snapshot, and takes that round's outcome once.
///
/// Its functions run off the event loop, and on several threads at once if rounds overlap.
class Session {
 public:
  virtual ~Session() = default;

  /// The scheme for a round that asked for `scheme`. Later outcomes must not change it.
  [[nodiscard]] virtual Scheme snapshot(const Scheme& scheme) const = 0;

  /// Takes an outcome as `keep_replies` fills it in, before the caller gets it. It should be quick.
  virtual void record(const Outcome& outcome) = 0;

  /// Does the slow work that follows a `record`. On the wall clock the caller has the outcome by
  /// then, and other rounds go on. On the virtual clock they wait, so that a run is repeatable.
  virtual void learn() noexcept {}
};

}  // namespace laggard
