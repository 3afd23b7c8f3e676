// The master alone: no thread and no clock, so each race is played in both orders.
#include "runtime/master.hpp"

#include "support/catch.hpp"

using namespace laggard;
using namespace std::chrono_literals;

namespace {

/// Sends task i to worker i, and then does as the test says.
struct Puppet : Policy {
  std::function<void(Control&)> at_start = [](Control&) {};
  std::function<void(Control&)> at_reply = [](Control&) {};
  std::function<void(Control&)> at_timer = [](Control&) {};
  std::vector<double> estimates;

  void on_start(Control& round) override {
    for (std::size_t task = 0; task < round.tasks(); ++task) round.dispatch(task, task);
    at_start(round);
  }
  void on_reply(Control& round, const Arrival&) override { at_reply(round); }
  void on_timer(Control& round) override { at_timer(round); }
  void on_estimate(Control&, const Estimate& estimate) override {
    estimates.push_back(estimate.mse);
  }
};

struct Fixture {
  explicit Fixture(std::size_t reply_width = 1)
      : master({.tasks = 3, .workers = 4, .reply_width = reply_width},
               std::unique_ptr<Policy>(policy)) {}

  /// The actions, a letter each: Dispatch, Timer, Estimate, Stop.
  std::string send(Master::Event event) {
    std::string letters;
    for (const auto& action : master.handle(now += 1ms, std::move(event))) {
      letters += "DTES"[action.index()];
    }
    return letters;
  }
  std::string reply(std::size_t ticket, std::vector<double> values = {1}) {
    return send(Master::Answered{ticket, {std::move(values)}});
  }

  Puppet* policy = new Puppet;
  Master master;
  Duration now{};
};

const Master::Interrupted deadline{StopReason::deadline};
using Tasks = std::vector<std::size_t>;

}  // namespace

TEST_CASE_METHOD(Fixture, "the master stops once every task has been heard from") {
  CHECK(send(Master::Started{}) == "DDD");
  CHECK(reply(2).empty());
  CHECK(send(Master::Answered{1, Result::failed(Failure::Cause::threw, "boom")}).empty());
  CHECK(reply(0) == "S");

  const Master::Summary summary = master.take_summary();
  CHECK(summary.reason == StopReason::all);
  CHECK(summary.replies.tasks == Tasks{0, 2});
  CHECK(summary.arrived.at(0).task == 2);
  CHECK(summary.arrived.at(0).at == 2ms);
  CHECK(summary.failed.at(0).message == "boom");
}

TEST_CASE_METHOD(Fixture, "a reply and the deadline race, and the master stops once") {
  send(Master::Started{});
  SECTION("the reply wins") {
    reply(1);
    CHECK(send(deadline) == "S");
    CHECK(master.take_summary().replies.tasks == Tasks{1});
  }
  SECTION("the deadline wins") {
    CHECK(send(deadline) == "S");
    CHECK(reply(1).empty());
    CHECK(send(Master::Interrupted{StopReason::shutdown}).empty());
    const Master::Summary summary = master.take_summary();
    CHECK(summary.replies.tasks.empty());
    CHECK(summary.reason == StopReason::deadline);
  }
}

TEST_CASE_METHOD(Fixture, "the first reply to a task counts, and repeats are counted") {
  policy->at_start = [](Control& round) { round.set_timer(1ms); };
  policy->at_timer = [](Control& round) { round.dispatch(0, 3); };
  CHECK(send(Master::Started{}) == "DDDT");
  CHECK(send(Master::TimerFired{}) == "D");
  reply(3, {30});
  reply(3, {31});
  reply(0, {32});
  send(deadline);

  const Master::Summary summary = master.take_summary();
  CHECK(summary.replies.values->at(0) == std::vector{30.0});
  CHECK(summary.arrived.at(0).worker == 3);
  CHECK(summary.repeated == 2);
}

TEST_CASE_METHOD(Fixture, "estimates run one at a time, and requests are merged") {
  policy->at_start = [](Control& round) { round.set_timer(1s); };
  policy->at_reply = [](Control& round) { round.request_estimate(); };
  send(Master::Started{});
  CHECK(reply(0) == "E");
  CHECK(reply(1).empty());
  CHECK(reply(2).empty());
  CHECK(send(Estimate{5}) == "E");
  CHECK(send(Estimate{2}).empty());
  CHECK(policy->estimates == std::vector{5.0, 2.0});
}

TEST_CASE("a reply of the wrong width is a failure, even if it comes first") {
  Fixture fixture(GENERATE(0, 2));
  fixture.send(Master::Started{});
  fixture.reply(1, {1, 2, 3});
  fixture.reply(0, {1, 2});
  fixture.reply(2, {1, 2});

  const Master::Summary summary = fixture.master.take_summary();
  CHECK(summary.replies.tasks == Tasks{0, 2});
  CHECK(summary.arrived.size() == 2);
  CHECK(summary.failed.at(0).cause == Failure::Cause::wrong_shape);
  CHECK(summary.failed.at(0).message == "f returned 3 values instead of 2");
}

TEST_CASE_METHOD(Fixture, "a policy that goes wrong stops its round with the error") {
  policy->at_start = [](Control& round) { round.dispatch(0, 4); };
  CHECK(send(Master::Started{}) == "S");
  CHECK_REFUSED(std::rethrow_exception(master.take_summary().error), "task 0 to worker 4");
}
