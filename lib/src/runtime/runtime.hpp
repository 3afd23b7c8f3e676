#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include <boost/asio/steady_timer.hpp>

#include <laggard/runtime/cluster.hpp>

#include "core/growing_pool.hpp"
#include "runtime/abandoned_encodings.hpp"
#include "runtime/engine.hpp"
#include "runtime/event_loop.hpp"
#include "runtime/inbox.hpp"
#include "runtime/tenant.hpp"

namespace laggard {

/// What is behind a Cluster. It drives the engine from the event loop, by one clock or the other,
/// and keeps all computing off that loop. Every member may be called from any thread.
///
/// One thread at a time has the *turn* to drive the engine, as on an Asio strand. No lock is held
/// during a turn, so the policies and the executor that it calls may call any member again.
class Runtime : public std::enable_shared_from_this<Runtime> {
 public:
  /// With no `context`, the loop gets a thread. Throws InputError.
  Runtime(const ClusterOptions& options, boost::asio::io_context* context);
  ~Runtime() { shutdown(); }

  [[nodiscard]] const ClusterOptions& options() const { return options_; }
  [[nodiscard]] EventLoop& loop() { return loop_; }
  [[nodiscard]] AbandonedEncodings& abandoned_encodings() { return abandoned_encodings_; }
  [[nodiscard]] Duration now() const;
  [[nodiscard]] std::uint64_t late_replies() const { return engine_.late_replies(); }

  [[nodiscard]] std::uint64_t next_round() { return rounds_++; }
  /// Counts a round until `leave` is called, and says whether it is within `max_rounds`.
  [[nodiscard]] bool enter() { return in_flight_++ < options_.max_rounds; }
  void leave() { --in_flight_; }
  /// Admits a round, so that its deadline and its stop token hold from now on, and has it encoded.
  void submit(RoundSpec spec);

  /// Virtual time stands still until the callback has run.
  void call_on_loop(std::function<void()> callback);
  void call_at(Duration at, std::function<void()> callback);

  /// Gives the workers to a tenant. Throws InputError if they are in use.
  void lease(std::shared_ptr<Tenant> tenant);
  void end_lease();
  [[nodiscard]] std::shared_ptr<Tenant> tenant();

  // For a tenant.
  [[nodiscard]] const std::shared_ptr<Inbox>& inbox() const { return inbox_; }
  /// Counts the jobs as outstanding, and gives them to the executor.
  void start_jobs(std::vector<Job> jobs);
  /// Runs quick work off the loop.
  void run_soon(std::function<void()> work);
  /// Returns the new time. The clock never goes back.
  Duration move_virtual_clock(Duration to);

  void shutdown();
  void set_paused(bool paused);
  bool step();

 private:
  class Turn;

  void pump_later();
  /// Delivers the mail and the events that are due.
  void pump();
  void pump_wall();
  void pump_virtual();
  /// False if there was no event to deliver.
  [[nodiscard]] bool step_virtual();
  void end_all_rounds();
  Inbox::Outstanding deliver_mail();
  void empty_outbox();
  void run_off_loop(GrowingPool& pool, Duration patience, std::function<void()> work);
  [[nodiscard]] bool has_turn();

  const ClusterOptions options_;
  const std::chrono::steady_clock::time_point epoch_ = std::chrono::steady_clock::now();
  std::shared_ptr<Inbox> inbox_;
  std::atomic<std::uint64_t> rounds_ = 0;
  std::atomic<std::size_t> in_flight_ = 0;
  std::atomic<Duration> virtual_now_{};
  std::atomic<bool> paused_ = false;
  std::once_flag wait_once_;
  AbandonedEncodings abandoned_encodings_;

  std::mutex turn_mutex_;
  std::condition_variable turn_ended_;
  std::thread::id driver_;
  /// A pump found the turn taken, and must be repeated after it.
  bool pump_missed_ = false;
  std::shared_ptr<Tenant> tenant_;

  // Only the thread that has the turn touches these.
  Engine engine_;
  Inbox::Mail mail_;
  std::optional<Duration> timer_due_;
  bool rounds_ended_ = false;

  std::shared_ptr<Executor> executor_;
  EventLoop loop_;
  /// Aimed at `timer_due_`, during a turn. A callback that was already on its way may still come.
  std::optional<boost::asio::steady_timer> timer_;
  /// Separate pools, so that an answer never queues behind an encoding or an estimate.
  GrowingPool encoders_;
  GrowingPool estimators_;
  GrowingPool decoders_;
};

[[nodiscard]] Runtime& runtime_of(Cluster& cluster);

}  // namespace laggard
