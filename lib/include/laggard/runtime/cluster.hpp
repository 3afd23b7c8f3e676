#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include <laggard/core/duration.hpp>
#include <laggard/delay/delay.hpp>
#include <laggard/delay/faults.hpp>
#include <laggard/runtime/link.hpp>

namespace boost::asio {
class io_context;
}

namespace laggard {

class Executor;
class Runtime;

enum class Clock : std::uint8_t {
  /// Real threads and real timers. Latency runs from submission to the decoded answer.
  wall,
  /// A deterministic queue of events, on which computing and coding take no time.
  virtual_time,
};

struct ClusterOptions {
  std::size_t workers = 0;
  /// A task occupies its worker for its cost times a draw, or for as long as `f` really
  /// takes if that is longer. With no model every draw is zero.
  Delay delay;
  Faults faults;
  Clock clock = Clock::wall;
  std::uint64_t seed = 1;

  /// Threads of the default pool; 0 for all that TBB allows. That is one fewer than the cores,
  /// unless the program raises it with tbb::global_control.
  std::size_t threads = 0;
  /// Runs `f` in place of the default pool.
  std::shared_ptr<Executor> executor;

  /// A second delay, drawn independently and added to the first: the time to send a whole reply.
  Delay comm;
  Link link;
  /// How many tasks may wait for one worker. One more fails at once.
  std::size_t mailbox = 1024;
  /// How many rounds may be in flight. One more completes at once, with an Error.
  std::size_t max_rounds = 10'000;
  /// How long shutdown waits for an `f` that ignores its stop token.
  Duration shutdown_wait = std::chrono::seconds(1);
  /// Runs the codes, and `f` if there is no executor, on the loop or on the thread that submits.
  /// With one such cluster on each core, many small simulations run fastest. It needs the virtual
  /// clock.
  bool single_threaded = false;
};

/// Worker actors, and the event loop that collects their replies. Many rounds may be in
/// flight, numbered from 0 as they are submitted. Every member may be called from any thread.
class Cluster {
 public:
  /// Runs the loop on a thread of its own. Throws InputError.
  explicit Cluster(const ClusterOptions& options);
  /// Runs the loop on the caller's context, which must outlive the cluster. Rounds in flight keep
  /// its `run` from returning; an idle cluster does not.
  Cluster(boost::asio::io_context& context, const ClusterOptions& options);

  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  /// Shuts down.
  ~Cluster();

  [[nodiscard]] boost::asio::io_context& context() const;
  /// The time on the cluster's clock since it was made.
  [[nodiscard]] Duration now() const;
  /// How many replies came after their round had stopped, and were ignored.
  [[nodiscard]] std::uint64_t late_replies() const;

  /// Has the loop call `callback` once `now()` has reached `time`, unless the cluster is shut down
  /// first. Virtual time runs on to it, and until then a caller's context keeps running.
  void call_at(Duration time, std::function<void()> callback);

  /// Ends every round in flight with what it has, and cancels all work. It waits for the codes that
  /// are running, and a bounded time for `f`. Rounds submitted later end at once, with no answer.
  /// Inside a call that the cluster makes to a policy, an executor or a code, it waits for no work.
  void shutdown();

  /// Hold and release the virtual clock, to submit several rounds at one instant or to step. These
  /// three throw InputError on the wall clock.
  void pause();
  void resume();
  /// Pauses, delivers the next event, and waits for the work that it causes. False if there was no
  /// event to deliver.
  bool step();

 private:
  friend Runtime& runtime_of(Cluster& cluster);

  std::shared_ptr<Runtime> runtime_;
};

}  // namespace laggard
