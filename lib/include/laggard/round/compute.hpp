#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>

#include <laggard/core/duration.hpp>
#include <laggard/core/matrix.hpp>
#include <laggard/round/outcome.hpp>
#include <laggard/round/scheme.hpp>
#include <laggard/round/session.hpp>
#include <laggard/runtime/cluster.hpp>
#include <laggard/runtime/function.hpp>

namespace laggard {

/// What becomes of the stragglers once collection has stopped.
enum class Cancel : std::uint8_t {
  /// Queued tasks are dropped, delays are cut short, and a running `f` sees its stop token.
  at_stop,
  /// They finish, keep their workers busy and are billed, as on a service with no cancellation.
  never,
};

struct RoundOptions {
  /// Collection stops this long after submission at the latest, even if the inputs are still being
  /// encoded. Decoding follows.
  Duration deadline = std::chrono::seconds(1);
  /// It stops sooner at this many usable replies; 0 for no such rule.
  std::size_t wait_for = 0;
  /// Or once the estimated mean squared error is at most this. Estimates run off the loop, and
  /// never hold up the deadline.
  std::optional<double> tolerance;
  /// Gets better and better answers as replies come in. It is called on the loop, one call at a
  /// time, and never after the round has completed.
  std::function<void(const Refinement&)> subscriber;

  Cancel cancel = Cancel::at_stop;
  /// Ends the round early, with what has arrived.
  std::stop_token stop_token;

  /// How many values `f` returns. If 0, it is whatever most replies have, and a reply of another
  /// width is known to be wrong only at the stop.
  std::size_t output_width = 0;
  /// How many times its draw the task of a coded input takes; 1 if there is no such function.
  std::function<double(std::span<const double> input)> task_cost;

  /// When the round was due to be submitted, on the cluster's clock; by default now. Its deadline
  /// and its latency count from then, so that a sender which falls behind does not hide the delay.
  std::optional<Duration> submitted;
  /// Is told the round's number before anything else happens, on the thread that submits it. Its
  /// tasks and its outcome carry the same number.
  std::function<void(std::uint64_t round)> on_submit;
  /// Fills in the outcome's `encoding` and `replies`.
  bool keep_replies = false;
  /// What this round shares with earlier and later ones, such as a KrigingMemory.
  std::shared_ptr<Session> session;
  /// The second model of `backup` or Parity. It takes and returns what `f` does.
  std::optional<Function> helper;
};

/// Computes `f` on each row of `inputs`, in one round, and waits for the outcome. Workers that fail
/// or are late are part of the outcome; what is thrown is an InputError for bad arguments, or
/// whatever the code, the policy or the delay model threw.
[[nodiscard]] Outcome compute(Cluster& cluster, Scheme scheme, Function f, Matrix inputs,
                              RoundOptions options = {});

namespace detail {

struct RoundRequest {
  Scheme scheme;
  Function f;
  Matrix inputs;
  RoundOptions options;
};

using RoundCallback = std::function<void(std::exception_ptr, Outcome)>;

/// Calls `callback` exactly once, on the cluster's loop.
void start_round(Cluster& cluster, RoundRequest request, RoundCallback callback);

}  // namespace detail
}  // namespace laggard
