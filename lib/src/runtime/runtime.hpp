#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include <laggard/runtime/cluster.hpp>

#include "runtime/engine.hpp"
#include "runtime/event_loop.hpp"
#include "runtime/inbox.hpp"
#include "runtime/lane.hpp"

namespace laggard {

/// What is behind a Cluster. It drives the engine from the event loop, by one clock or the other,
/// and keeps all computing off that loop. Every member may be called from any thread.
class Runtime : public std::enable_shared_from_this<Runtime> {
 public:
  enum class Threads : std::uint8_t {
    own,
    /// Everything runs on the loop. Many small virtual runs, one a core, go fastest so.
    loop_only,
  };

  /// With no `context`, the loop gets a thread. Throws InputError.
  Runtime(const ClusterOptions& options, boost::asio::io_context* context,
          Threads threads = Threads::own);
  ~Runtime() { shutdown(); }

  [[nodiscard]] const ClusterOptions& options() const { return options_; }
  [[nodiscard]] EventLoop& loop() { return loop_; }
  [[nodiscard]] Duration now() const;
  [[nodiscard]] std::uint64_t late_replies() const;
  [[nodiscard]] bool is_shut_down() const { return inbox_->closed(); }

  // The steps of a round. Virtual time stands still from the first to `gather`, and from the stop
  // until the callback has run.
  /// False if there are too many rounds already. Either way it is counted until `leave`.
  [[nodiscard]] bool enter() { return in_flight_++ < options_.max_rounds; }
  void leave() { --in_flight_; }
  [[nodiscard]] std::uint64_t next_round() { return rounds_++; }
  void encode(std::function<void()> errand);
  void gather(Gathering gathering);
  void call_on_loop(std::function<void()> callback);

  /// Calls `ring` on the loop at a time of the cluster's clock, unless shutdown comes first.
  void set_alarm(Duration at, std::function<void()> ring);

  void shutdown();
  void set_paused(bool paused);
  bool step();

 private:
  [[nodiscard]] std::function<void()> pump_later();
  void pump();
  void pump_wall();
  void pump_virtual();
  void step_virtual();
  Inbox::Outstanding deliver_mail();
  void empty_outbox();
  void run_errand(Lane& lane, std::function<void()> errand);

  const ClusterOptions options_;
  const EventLoop::TimePoint epoch_ = std::chrono::steady_clock::now();
  std::shared_ptr<Inbox> inbox_;
  std::atomic<std::uint64_t> rounds_ = 0;
  std::atomic<std::size_t> in_flight_ = 0;
  std::atomic<Duration> virtual_now_{};
  std::once_flag shutdown_once_;

  /// Guards the members down to `paused_`. Only the loop takes it, but for shutdown and stepping.
  mutable std::mutex mutex_;
  Engine engine_;
  Inbox::Mail mail_;
  std::optional<Duration> timer_due_;
  bool paused_ = false;

  std::shared_ptr<Executor> executor_;
  EventLoop loop_;
  /// A thread each, so that an answer waits for no `f`, no estimate and no other round's encoding.
  Lane encoder_;
  Lane estimator_;
  Lane decoder_;
};

[[nodiscard]] Runtime& runtime_of(Cluster& cluster);

}  // namespace laggard
