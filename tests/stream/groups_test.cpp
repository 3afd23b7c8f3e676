#include <algorithm>
#include <set>
#include <stdexcept>

#include <laggard/codes/backup_code.hpp>
#include <laggard/codes/kriging.hpp>
#include <laggard/codes/lagrange.hpp>
#include <laggard/codes/letcc.hpp>
#include <laggard/codes/mds.hpp>
#include <laggard/codes/parity.hpp>
#include <laggard/codes/spline.hpp>
#include <laggard/round/kriging_memory.hpp>

#include "support/catch.hpp"
#include "support/runtime.hpp"
#include "support/stream_rig.hpp"

using namespace laggard;
using namespace std::chrono_literals;

namespace {

template <class SomeCode>
std::shared_ptr<const Code> code_of(const typename SomeCode::Options& options) {
  return std::make_shared<SomeCode>(options);
}

const auto three_and_one = code_of<Mds>({3, 4, Mds::Linearity::known});

}  // namespace

TEST_CASE("under a systematic code a request waits for no group, and a late one is decoded") {
  Rig rig(scripted({5, 100, 5, 5, 5}), {}, three_and_one);
  for (const double at : {0, 10, 20}) rig.send(at);
  rig.run();
  CHECK(rig.latencies_ms() == std::vector<double>{5, 15, 5});
  CHECK(rig.answers[1].status == Status::exact);
  CHECK(rig.answers[1].output.at(0) == Approx(4).epsilon(1e-12));
  CHECK_FALSE(rig.answers[1].service_time);
  REQUIRE(rig.calls.size() == 4);
  CHECK(rig.calls[3].at_ms == 20);
  CHECK(rig.stream().stats().cost.worker_time == 30ms);
}

TEST_CASE("a group that does not fill sends its spare task after max_wait, or on closing") {
  Rig rig(scripted({100, 5, 5, 100, 5}), {.max_wait = 8ms}, three_and_one);
  rig.send(0);
  rig.send(1);
  rig.send(50);
  rig.stream().close();
  rig.run();
  CHECK(rig.latencies_ms() == std::vector<double>{13, 5, 5});
  CHECK_THROWS_WITH(rig.send(60), "the stream is closed");
}

TEST_CASE("a request that runs out of time in the queue costs the rest of its group nothing") {
  const auto code =
      GENERATE(code_of<Lagrange>({3, 5, 1}), code_of<Letcc>({3, 5}), code_of<Spline>({3, 5}));
  const auto last_group = [&](std::optional<int> hasty) {
    Rig rig(scripted({10}), {.deadline = 2s}, code);
    for (int request = 0; request < 9; ++request)
      rig.send(0, {.deadline = request == hasty ? 15ms : 2s});
    rig.run();
    return std::vector(rig.answers.begin() + 6, rig.answers.end());
  };
  const int hasty = GENERATE(0, 1, 2);
  const std::vector<Answer> alone = last_group(std::nullopt);
  const std::vector<Answer> beside = last_group(6 + hasty);
  CHECK(beside[hasty].status == Status::missing);
  for (const int other : {(hasty + 1) % 3, (hasty + 2) % 3}) {
    CHECK(beside[other].output.at(0) == alone[other].output.at(0));
    CHECK(beside[other].latency == alone[other].latency);
  }
}

TEST_CASE("a failed mixture is a failure for its whole group, and a failed input for itself") {
  const bool mixes = GENERATE(false, true);
  Rig rig(scripted({5, 5, 5, 5}), {}, mixes ? code_of<Letcc>({3, 4}) : three_and_one);
  rig.in_f = [](const Task& task) {
    if (task.index == 1) throw std::runtime_error("out of memory");
  };
  for (int request = 0; request < 3; ++request) rig.send(0);
  rig.run();
  for (std::size_t request = 0; request < 3; ++request) {
    const std::optional<Failure>& failure = rig.answers[request].failure;
    CHECK((failure ? failure->message : "") == (mixes || request == 1 ? "out of memory" : ""));
  }
}

TEST_CASE("a group whose requests have all been answered sends no spare task") {
  Rig rig(scripted({1, 1, 1, 1}), {.max_wait = 8ms}, three_and_one);
  for (const double at : {0, 2, 100, 200}) rig.send(at);
  rig.run();
  CHECK(rig.calls.size() == 4);
}

TEST_CASE("a spare task avoids the workers of its group, even if they are idle") {
  Rig rig({.workers = 5, .delay = parse_delay("exp:1ms")}, {.dispatch = DispatchRule::random},
          three_and_one);
  rig.send_poisson(600, 1);
  rig.run();
  std::set<std::pair<std::uint64_t, std::size_t>> used;
  std::size_t spares = 0;
  for (const Rig::Call& call : rig.calls) {
    if (call.task.index < 3) used.emplace(call.task.round, call.task.worker);
  }
  for (const Rig::Call& call : rig.calls) {
    if (call.task.index < 3) continue;
    ++spares;
    if (used.contains({call.task.round, call.task.worker})) FAIL("in group " << call.task.round);
  }
  CHECK(spares > 150);
}

TEST_CASE("mds checks that f is linear before it calls a decoded answer exact") {
  Rig rig(scripted({100, 5, 5, 30}), {}, code_of<Mds>({2, 4}));
  rig.send(0);
  rig.send(0);
  rig.run();
  CHECK(rig.latencies_ms() == std::vector<double>{30, 5});
}

TEST_CASE("a curve code waits for its group, and that wait counts") {
  Rig rig(scripted({5, 5, 100, 5}), {}, code_of<Lagrange>({2, 4, 1}));
  rig.send(0);
  rig.send(7);
  rig.run();
  CHECK(rig.latencies_ms() == std::vector<double>{12, 5});
  CHECK(rig.calls.front().at_ms == 7);
  CHECK(rig.answers[0].status == Status::exact);
  CHECK(rig.answers[0].output.at(0) == Approx(2));
}

TEST_CASE("an approximate answer is given at the request's own deadline") {
  Rig rig(scripted({5, 5, 5, -1, 5, 5, 5, 5}), {.deadline = 40ms}, code_of<Letcc>({2, 8}));
  rig.send(0);
  rig.send(0, {.deadline = 10ms});
  rig.run();
  CHECK(rig.latencies_ms() == std::vector<double>{40, 10});
  for (const std::size_t k : {0, 1}) {
    CHECK(rig.answers[k].status == Status::approximate);
    CHECK(rig.answers[k].output.at(0) == Approx(2.0 * static_cast<double>(k + 1)).margin(1e-3));
  }
}

TEST_CASE("a request completes as soon as its own estimate is within the tolerance") {
  std::vector<double> ms(12, 5);
  ms[4] = 100;
  const auto latency = [&](std::optional<double> tolerance) {
    Rig rig(scripted(ms), {.tolerance = tolerance}, code_of<Kriging>({12, 12}));
    for (int i = 0; i < 12; ++i) rig.send(0);
    rig.run();
    CHECK(rig.answers[4].output.at(0) == Approx(10).margin(0.1));
    return std::pair(rig.answers[4].latency, rig.answers[4].stop_reason);
  };
  CHECK(latency(0.01) == std::pair<Duration, StopReason>(5ms, StopReason::tolerance));
  CHECK(latency({}) == std::pair<Duration, StopReason>(100ms, StopReason::enough));
}

TEST_CASE("with wait_for, a parity model answers without waiting for the deadline") {
  Rig rig(scripted({5, 100, 6}), {.wait_for = 2}, code_of<Parity>({2, 2}));
  rig.send(0);
  rig.send(0);
  rig.run();
  CHECK(rig.answers[1].latency == 6ms);
  CHECK(rig.answers[1].status == Status::approximate);
  CHECK(rig.answers[1].output == std::vector{4.25});
}

TEST_CASE("a backup model stands in at the deadline, and only then") {
  Rig rig(scripted({100, 10, 15, 10}), {.deadline = 20ms}, code_of<BackupCode>({1, 0.1}));
  rig.send(0);
  rig.send(30);
  rig.run();
  CHECK(rig.latencies_ms() == std::vector<double>{20, 15});
  CHECK(rig.answers[0].output == std::vector{2.25});
  CHECK(rig.answers[1].output == std::vector{4.0});
  CHECK(rig.stream().stats().cost.work == Approx(2.2));
}

TEST_CASE("a session learns from every group") {
  const auto memory = std::make_shared<KrigingMemory>(100);
  Rig rig(scripted({1, 1}), {.session = memory}, code_of<Kriging>({2, 2}));
  for (int i = 0; i < 6; ++i) rig.send(10 * i);
  rig.run();
  CHECK(memory->size() == 6);
}

TEST_CASE("a code refuses an input that would spoil its group") {
  Rig rig(scripted({1, 1, 1, 1}), {}, three_and_one);
  rig.send(0);
  CHECK_REFUSED(rig.stream().submit({1, 2}), "this one has 2 values and the first had 1");
  CHECK_REFUSED(rig.stream().submit({std::nan("")}), "finite");
  rig.run();
  CHECK(rig.answers[0].status == Status::exact);
  CHECK_REFUSED(Rig(scripted({1}), {.hedge = Hedging{}}, code_of<Letcc>({2, 8})), "systematic");
}
