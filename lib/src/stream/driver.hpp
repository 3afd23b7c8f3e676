#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/job.hpp"
#include "runtime/runtime.hpp"
#include "stream/stream_master.hpp"

namespace laggard::streaming {

/// What is behind a Stream. It feeds events to the master under a lock, and empties the outbox with
/// no lock held.
///
/// On the wall clock, the thread that brings an event also does what follows from it. A request
/// thus goes from its caller to the executor, and back, with no hop through the loop, which only
/// keeps the time. On the virtual clock the loop does everything, so that a run repeats exactly.
class Driver final : public Tenant, public std::enable_shared_from_this<Driver> {
 public:
  Driver(Runtime& runtime, std::shared_ptr<const Code> code, Function f, StreamOptions options);

  void submit(std::vector<double> input, const RequestOptions& options, Stream::Callback callback);
  void close();
  [[nodiscard]] StreamStats stats();

  [[nodiscard]] std::optional<Duration> catch_up() override;
  [[nodiscard]] bool step(Duration limit) override;
  void shut_down() override;

 private:
  class CallContext;
  using Lock = std::unique_lock<std::mutex>;

  /// Has the master handle `event` now. Callbacks are left to the loop unless `may_call_back`.
  template <class Event>
  void handle(const Event& event, bool may_call_back = true);
  void advance(Runtime& runtime);
  void empty_outbox(Runtime* runtime, Lock& lock, bool may_call_back);
  void start_work(Runtime& runtime);
  void call_back(Runtime* runtime);

  const std::weak_ptr<Runtime> runtime_;
  const Clock clock_;
  const Function f_;
  const Faults faults_;
  const std::size_t workers_;
  const std::uint64_t seed_;
  /// Whether the cluster has one thread and no executor, so that a job can simply be run.
  const bool runs_jobs_;

  std::mutex mutex_;
  StreamMaster master_;
  /// When the loop will next look at the stream.
  Duration awaited_ = Duration::max();
  /// Keeps a caller's context running while there are requests.
  std::optional<EventLoop::Guard> keep_running_;
  bool has_left_ = false;

  /// One thread at a time empties the outbox, and it alone touches `taken_`. What others add
  /// meanwhile, it does too. So neither callbacks nor calls of the executor overlap or nest.
  bool emptying_ = false;
  Outbox taken_;
};

}  // namespace laggard::streaming
