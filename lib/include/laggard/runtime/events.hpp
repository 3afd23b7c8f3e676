// What happens in a round. Every time counts from the round's submission.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>

#include <laggard/core/duration.hpp>

namespace laggard {

/// A usable reply: the first one to its task.
struct Arrival {
  std::size_t task = 0;
  std::size_t worker = 0;
  Duration at{};
};

/// A worker that answered, but with nothing usable.
struct Failure {
  enum class Cause : std::uint8_t { threw, not_finite, wrong_shape, mailbox_full };

  std::size_t task = 0;
  std::size_t worker = 0;
  Duration at{};
  Cause cause = Cause::threw;
  std::string message;
  /// What `f` threw, if that is the cause.
  std::exception_ptr exception;
};

/// How good an answer the replies so far would give.
struct Estimate {
  /// Infinite if there is no telling.
  double mse = 0;
  /// Whether every input's answer is exact.
  bool exact = false;
  /// Whether more replies would make no more answers exact.
  bool settled = false;
};

/// Why collection stopped. Whether the answer is usable is another matter.
enum class StopReason : std::uint8_t {
  /// Every task was heard from.
  all,
  /// The scheme had all that it needs.
  enough,
  wait_for,
  tolerance,
  deadline,
  cancelled,
  shutdown,
};

/// The life of one dispatched task. Unlike the master, the record knows which replies were lost.
struct TaskRecord {
  enum class Fate : std::uint8_t {
    replied,
    failed,
    lost,
    /// Still at work, or its reply still on the link, when collection stopped.
    late,
    /// Dropped from the link or a mailbox, or refused by a full one.
    never_started,
  };

  /// When `f` went to the executor, and when it ran. All 0 on the virtual clock, or if it had not
  /// returned by the stop.
  struct Computation {
    Duration handed_over{};
    Duration began{};
    Duration ended{};
  };

  /// The first of `count` that went as one.
  std::size_t task = 0;
  std::size_t count = 1;
  std::size_t worker = 0;
  std::size_t attempt = 0;
  Duration dispatched{};
  /// When it reached the worker's mailbox.
  Duration delivered{};
  /// When it occupied the worker. Work that is left to finish ends after the round does.
  Duration started{};
  Duration ended{};
  /// When the master heard from it, if it did.
  Duration received{};
  /// What was drawn for it.
  Duration delay{};
  Computation computation;
  Fate fate = Fate::never_started;
};

}  // namespace laggard
