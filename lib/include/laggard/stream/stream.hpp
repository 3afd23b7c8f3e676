#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <future>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <utility>
#include <variant>
#include <vector>

#include <laggard/core/error.hpp>
#include <laggard/round/compute.hpp>
#include <laggard/round/hedge.hpp>

namespace laggard {

namespace streaming {
class Driver;
}

/// How a task finds its worker. Under every rule, a spare task waits for all first attempts, and
/// avoids the workers that its group has used.
enum class DispatchRule : std::uint8_t {
  /// Tasks wait in one queue at the master. Under the other rules they wait at their workers.
  first_free,
  least_loaded,
  /// The less loaded of two workers that are drawn at random.
  two_choices,
  round_robin,
  random,
};

/// One more copy of a request that is late, or has failed.
struct Hedging {
  /// Counts from when the request was sent to a worker. A percentile is learned as the stream runs.
  std::variant<Duration, Percentile> after = Percentile{};
  /// The most copies for each request, such as 0.1. Up to ten unused copies are saved for a burst.
  std::optional<double> budget;
};

struct StreamOptions {
  /// For a request that has none of its own.
  Duration deadline = std::chrono::seconds(1);
  std::optional<Hedging> hedge;
  DispatchRule dispatch = DispatchRule::first_free;
  /// The most open requests beyond one for each worker. One more is refused.
  std::size_t max_queue = 10'000;
  /// What becomes of a running task that is no longer needed. A waiting one is always dropped.
  Cancel cancel = Cancel::at_stop;

  /// How long a request waits for its group to fill; by default, a quarter of its deadline.
  std::optional<Duration> max_wait;
  /// A request accepts an approximate answer whose estimated mean squared error is at most this.
  std::optional<double> tolerance;
  /// A full group is answered, if only approximately, at this many replies; 0 for no such rule.
  /// A short group may miss as many replies as a full one.
  std::size_t wait_for = 0;

  /// These are as in RoundOptions. To a session, each group is a round.
  std::size_t output_width = 0;
  std::function<double(std::span<const double> input)> task_cost;
  std::shared_ptr<Session> session;
  std::optional<Function> helper;
};

struct RequestOptions {
  /// Counts from the arrival.
  std::optional<Duration> deadline;
  /// On the cluster's clock; by default now. The latency counts from then, so a sender that falls
  /// behind hides no delay. The stream holds a request whose arrival is still to come.
  std::optional<Duration> arrival;
  /// Ends the request early, with what has been decoded.
  std::stop_token stop_token;
};

/// How one request ended.
struct Answer {
  /// Empty if the answer is missing.
  std::vector<double> output;
  Status status = Status::missing;
  double estimated_error = std::numeric_limits<double>::infinity();
  /// `enough` for an exact answer, and `all` if there was nothing left to wait for.
  StopReason stop_reason = StopReason::enough;
  Duration latency{};
  /// Requests are numbered from 0 as they are submitted.
  std::uint64_t request = 0;
  /// If the output is a worker's own reply, and was not decoded: how long that worker took.
  std::optional<Duration> service_time;
  /// The last failure of a call for this input, which under a code that is not systematic is any
  /// call of its group. The answer may be good all the same.
  std::optional<Failure> failure;
};

struct StreamStats {
  /// Each request that has arrived is counted in one of these six.
  std::uint64_t open = 0;
  std::uint64_t refused = 0;
  std::uint64_t exact = 0;
  std::uint64_t approximate = 0;
  std::uint64_t missing = 0;
  /// By their stop tokens. They are in no percentile.
  std::uint64_t cancelled = 0;

  /// Workers that are in a call now, also one that hangs on after its request has ended.
  std::size_t busy_workers = 0;

  /// What the tasks have used so far. `pool_time` is not measured.
  Cost cost;
  /// Calls that failed, whether or not another answered their request.
  std::uint64_t failures = 0;
  /// How long a hedge waits now.
  std::optional<Duration> hedge_after;

  /// Percentiles of the latency of the last 10,000 to 20,000 requests, within 0.4%.
  Duration p50{}, p90{}, p99{}, p999{};
};

/// A request was refused because `max_queue` others were waiting.
class QueueFull : public Error {
 public:
  using Error::Error;
};

/// Serves requests of one input each. While it is open, it has its cluster's workers to itself: the
/// cluster refuses rounds and other streams. Every member may be called from any thread.
class Stream {
 public:
  using Callback = std::function<void(std::exception_ptr, Answer)>;

  /// With no code: each request goes to one worker, and perhaps to a hedge. Throws InputError.
  Stream(Cluster& cluster, Function f, StreamOptions options = {})
      : Stream(cluster, nullptr, std::move(f), std::move(options)) {}

  /// Consecutive requests form groups of the code's `points`. Under a systematic code, a request
  /// goes to a worker at once, and the group's spare tasks follow. Under any other, it waits.
  Stream(Cluster& cluster, std::shared_ptr<const Code> code, Function f,
         StreamOptions options = {});
  template <std::derived_from<Code> SomeCode>
  Stream(Cluster& cluster, SomeCode code, Function f, StreamOptions options = {})
      : Stream(cluster, std::make_shared<const SomeCode>(std::move(code)), std::move(f),
               std::move(options)) {}

  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { shutdown(); }

  /// Throws QueueFull, InputError, or Error if the stream is closed. Workers that fail or are late
  /// are part of the answer. The future throws what the code or the delay model threw, or QueueFull
  /// for a request that was held and then refused. For an Asio token, see `async_submit`.
  [[nodiscard]] std::future<Answer> submit(std::vector<double> input,
                                           const RequestOptions& options = {});

  /// Unless this throws, `callback` is called exactly once, and never inside this call. It runs on
  /// whichever thread ends the request, and must be quick. Callbacks do not overlap.
  void submit(std::vector<double> input, const RequestOptions& options, Callback callback);

  [[nodiscard]] StreamStats stats() const;
  [[nodiscard]] boost::asio::io_context& context() const { return context_; }

  /// Takes no more requests, and does not wait. Those that are open go on to their usual ends.
  /// The cluster is free by the time that this has returned and the last of them is answered.
  void close();
  /// Also ends the open requests, with what has been decoded. The cluster's shutdown does so too.
  void shutdown();

 private:
  boost::asio::io_context& context_;
  std::shared_ptr<streaming::Driver> driver_;
};

}  // namespace laggard
