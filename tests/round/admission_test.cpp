// A round's deadline and cancellation hold from its submission, whatever else is slow. What is slow
// here waits for a gate that opens only after the checks, so none depends on the host's speed.
#include <atomic>
#include <future>
#include <thread>

#include <laggard/codes/adapters.hpp>
#include <laggard/codes/replication.hpp>

#include "support/catch.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;

namespace {

class Gate {
 public:
  /// Blocks until the gate opens.
  void pass() {
    reached_ = true;
    reached_.notify_all();
    open_.wait(false);
  }
  void wait_until_reached() { reached_.wait(false); }
  void open() {
    open_ = true;
    open_.notify_all();
  }

 private:
  std::atomic<bool> reached_ = false;
  std::atomic<bool> open_ = false;
};

/// One plain task, and a function that is called before each encoding or each decoding.
class HookedCode final : public CodeAdapter {
 public:
  enum class Stage : std::uint8_t { encode, decode };

  HookedCode(Stage stage, std::function<void()> hook)
      : CodeAdapter(std::make_shared<Replication>(Replication::Options{1, 1})),
        stage_(stage),
        hook_(std::move(hook)) {}

 private:
  struct HookedDecoder final : Decoder {
    [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
      hook();
      return inner->decode(replies);
    }
    std::function<void()> hook;
    std::shared_ptr<const Decoder> inner;
  };

  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override {
    Encoding encoding = inner().encode(inputs);
    if (stage_ == Stage::encode) {
      hook_();
    } else {
      auto decoder = std::make_shared<HookedDecoder>();
      decoder->hook = hook_;
      decoder->inner = encoding.decoder;
      encoding.decoder = decoder;
    }
    return encoding;
  }

  Stage stage_;
  std::function<void()> hook_;
};
using Stage = HookedCode::Stage;

struct CallingPolicy final : Policy {
  explicit CallingPolicy(std::function<void()> function) : call(std::move(function)) {}
  void on_start(Control& round) override {
    round.set_timer(1h);
    call();
  }
  std::function<void()> call;
};

std::future<Outcome> start(Cluster& cluster, const Scheme& scheme, const RoundOptions& options) {
  return std::async(std::launch::async,
                    [=, &cluster] { return compute(cluster, scheme, twice, {{1}}, options); });
}

ClusterOptions one_worker(Clock clock = Clock::wall) {
  return {.workers = 1, .clock = clock, .executor = test_executor()};
}

}  // namespace

TEST_CASE("a round that is still being encoded ends at its deadline, or when it is cancelled") {
  Gate gate;
  std::atomic<int> later_calls = 0;
  {
    const bool cancelled = GENERATE(false, true);
    Cluster cluster(one_worker());
    std::stop_source source;
    auto pending = start(cluster, HookedCode(Stage::encode, [&] { gate.pass(); }),
                         {.deadline = cancelled ? 1h : Duration(20ms),
                          .stop_token = source.get_token(),
                          .task_cost = [&](auto) { return ++later_calls; }});
    if (cancelled) {
      gate.wait_until_reached();
      source.request_stop();
    }
    const Outcome outcome = pending.get();
    gate.open();
    CHECK(outcome.stop_reason == (cancelled ? StopReason::cancelled : StopReason::deadline));
    CHECK(outcome.status == std::vector{Status::missing});
    CHECK(outcome.timeline.empty());
    CHECK(outcome.phases.encode + outcome.phases.collect + outcome.phases.decode ==
          outcome.latency);
  }
  CHECK(later_calls == 0);
}

TEST_CASE("a round gets its answer while another's encoder or decoder is stuck") {
  Gate gate;
  Cluster cluster(one_worker());
  const HookedCode stuck(GENERATE(Stage::encode, Stage::decode), [&] { gate.pass(); });
  auto slow = start(cluster, stuck, {.deadline = 1h});
  gate.wait_until_reached();
  const Outcome quick = submit(cluster, 1, {.deadline = 1h}, twice, 4).get();
  gate.open();
  CHECK(quick.outputs(0, 0) == 8);
  CHECK(slow.get().outputs(0, 0) == 2);
}

TEST_CASE("an executor that is slow to cancel delays neither that round nor the next") {
  struct SlowToCancel final : Executor {
    void submit(std::vector<Job> jobs) override {
      if (held) return jobs.front().run();
      on_stop.emplace(jobs.front().task().stop_token, [this] { gate.pass(); });
      held = std::move(jobs.front());
      source.request_stop();
    }
    Gate gate;
    std::stop_source source;
    std::optional<Job> held;
    std::optional<std::stop_callback<std::function<void()>>> on_stop;
  };
  const auto executor = std::make_shared<SlowToCancel>();
  Cluster cluster({.workers = 2, .executor = executor, .shutdown_wait = {}});
  const Outcome first =
      submit(cluster, 1, {.deadline = 1h, .stop_token = executor->source.get_token()}).get();
  executor->gate.wait_until_reached();
  const Outcome second = submit(cluster, 1, {.deadline = 1h}).get();
  executor->gate.open();
  CHECK(first.stop_reason == StopReason::cancelled);
  CHECK(workers_of(second) == std::vector<std::size_t>{1});
}

TEST_CASE("a policy, an executor or a code may shut its cluster down") {
  struct CallingExecutor final : ManualExecutor {
    void submit(std::vector<Job> more) override {
      ManualExecutor::submit(std::move(more));
      call();
    }
    std::function<void()> call;
  };
  const auto executor = std::make_shared<CallingExecutor>();
  Cluster cluster({.workers = 1,
                   .clock = GENERATE(Clock::wall, Clock::virtual_time),
                   .executor = executor,
                   .shutdown_wait = {}});
  const auto shut_down = executor->call = [&] {
    static_cast<void>(cluster.late_replies());
    cluster.shutdown();
  };
  const Replication plain({1, 1});
  const std::vector<Scheme> schemes{
      plain,
      HookedCode(Stage::encode, shut_down),
      {plain, [=] { return std::make_unique<CallingPolicy>(shut_down); }}};
  const Scheme& scheme = schemes[GENERATE(0, 1, 2)];
  CHECK(compute(cluster, scheme, twice, {{1}}, {.deadline = 2h}).stop_reason ==
        StopReason::shutdown);
}

TEST_CASE("a task's cost may shut down a cluster that has one thread") {
  Cluster cluster(
      {.workers = 2, .clock = Clock::virtual_time, .shutdown_wait = 1h, .single_threaded = true});
  const auto shut_down = [&](auto) { return cluster.shutdown(), 1; };
  CHECK(submit(cluster, 2, {.task_cost = shut_down}).get().stop_reason == StopReason::shutdown);
}

TEST_CASE("a shutdown from a task's cost does not wait for the loop, which may wait for the cost") {
  Gate gate;
  Cluster cluster({.workers = 2, .clock = Clock::virtual_time, .single_threaded = true});
  const Scheme holds_the_loop(
      Replication({1, 1}), [&] { return std::make_unique<CallingPolicy>([&] { gate.pass(); }); });
  std::promise<StopReason> first;
  detail::start_round(cluster, {holds_the_loop, twice, {{1}}},
                      [&](auto, const Outcome& outcome) { first.set_value(outcome.stop_reason); });
  gate.wait_until_reached();
  const auto shut_down = [&](auto) { return cluster.shutdown(), gate.open(), 1; };
  CHECK(submit(cluster, 2, {.task_cost = shut_down}).get().stop_reason == StopReason::shutdown);
  CHECK(first.get_future().get() == StopReason::shutdown);
}

TEST_CASE("latency includes the wait for a busy loop") {
  Cluster cluster(one_worker());
  const HookedCode code(Stage::decode, [&] {
    std::promise<void> busy;
    cluster.call_at({}, [&] {
      busy.set_value();
      std::this_thread::sleep_for(200ms);
    });
    busy.get_future().wait();
  });
  CHECK(compute(cluster, code, twice, {{1}}, {.deadline = 1h}).latency >= 200ms);
}

TEST_CASE("a round submitted from a timer counts from when it was due, and tells its number") {
  Cluster cluster(scripted({10}));
  CHECK(submit(cluster, 1).get().round == 0);
  std::promise<std::future<Outcome>> submitted;
  std::uint64_t number = 0;
  const Duration deadline = GENERATE(14ms, 15ms);
  cluster.call_at(50ms, [&] {
    submitted.set_value(submit(cluster, 1,
                               {.deadline = deadline,
                                .submitted = 45ms,
                                .on_submit = [&](std::uint64_t round) { number = round; }}));
  });
  const Outcome outcome = submitted.get_future().get().get();
  CHECK(number == 1);
  CHECK(outcome.round == 1);
  CHECK(outcome.submitted == 45ms);
  CHECK(outcome.latency == deadline);
  CHECK(outcome.has_answer() == (deadline == 15ms));

  CHECK_REFUSED(submit(cluster, 1, {.submitted = 1h}).get(), "use call_at");
  CHECK_REFUSED(Cluster({.workers = 1, .single_threaded = true}), "for the virtual clock");
}
