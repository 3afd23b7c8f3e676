#include "experiment/run/run.hpp"

#include <cmath>

#include "experiment/run/metrics.hpp"
#include "experiment/run/warnings.hpp"
#include "support/catch.hpp"
#include "support/settings.hpp"

using namespace laggard;

namespace {

RunPlan any_plan() { return PlanMaker().make(settings_from("workload=xsinx")); }

}  // namespace

TEST_CASE("a round is scored against the exact outputs") {
  const double nan = std::nan("");
  Outcome outcome{{.outputs = {{1, 3}, {nan, nan}, {5, 1}},
                   .status = {Status::exact, Status::missing, Status::approximate}}};
  outcome.arrived = {{.task = 0}, {.task = 3}};
  outcome.timeline = {{.task = 0}, {.task = 4}};
  const Matrix exact{{1, 3}, {2, 0}, {0, 1}};
  const RoundScore s = score(outcome, exact, {.labels = {1, 0, 0}},
                             {.f = [](double x) { return x; }, .classifier = true});

  // The missing row stands in as (3, 2).
  CHECK(s.mse == Approx((1 + 4 + 25) / 6.0));
  CHECK(s.answered == 2);
  CHECK(s.exact == 1);
  CHECK(s.agreeing == 1);
  CHECK(s.correct == 2);
  CHECK(s.exact_correct == 2);
  CHECK(s.longest_run == 2);
  CHECK(std::isnan(score(outcome, exact, {}, {.f = [](double x) { return x; }}).agreeing));
}

TEST_CASE("metrics leave out rounds with no answer from the error, but not from the latency") {
  const std::vector<RoundScore> rounds{
      {.latency_ms = 1, .arrived = 5, .inputs = 3, .answered = 3, .mse = 2},
      {.latency_ms = 2, .arrived = 5, .inputs = 1, .answered = 1, .mse = 6},
      {.latency_ms = 9, .arrived = 0, .inputs = 4, .answered = 0, .mse = std::nan("")}};
  CHECK(metric("mse")(rounds) == 3);
  CHECK(metric("latency_mean_ms")(rounds) == 4);
  CHECK(metric("latency_max_ms")(rounds) == 9);
  CHECK(metric("answered_share")(rounds) == 0.5);
  CHECK(failed_rounds(rounds) == 1);
  CHECK_THAT(run_warnings(any_plan(), rounds).at(0), mentions("1 of 3 rounds got no reply"));
}

TEST_CASE("a percentile is a value that occurred, by nearest rank") {
  std::vector<double> values;
  for (int i = 100; i > 0; --i) values.push_back(i);
  CHECK(percentile(values, 0.99) == 99);
  CHECK(percentile(values, 0.5) == 50);
  CHECK(percentile(values, 0.07) == 7);
  CHECK(percentile(values, 0) == 1);
  CHECK(std::isnan(percentile({}, 0.5)));
}

TEST_CASE("a mean that a few rounds carry gets a warning") {
  std::vector<RoundScore> rounds(200, {.arrived = 1, .inputs = 1, .mse = 1});
  CHECK(run_warnings(any_plan(), rounds).empty());
  rounds[7].mse = 1000;
  CHECK_THAT(run_warnings(any_plan(), rounds).at(0), mentions("carry 84% of the mean"));
}

TEST_CASE("every setting reads back what it shows") {
  const RunSettings changed =
      settings_from("drop=0.25 deadline=1.5ms wait-for=7 contiguous=true clock=wall");
  for (const auto& setting : RunSettings::table()) {
    RunSettings copy;
    setting.set(copy, to_text(setting.get(changed)));
    CHECK(to_text(setting.get(copy)) == to_text(setting.get(changed)));
  }
  CHECK_REFUSED(settings_from("clock=sundial"), "clock: unknown value 'sundial'");
}

TEST_CASE("an open loop counts latency from the planned start, so queueing shows") {
  // A round every 5 ms, each needing 8: the backlog grows by 3 ms a round.
  const auto rounds = run_all("workload=xsinx delay=const:8ms rate=200 rounds=4");
  CHECK(values_of(rounds, &RoundScore::latency_ms) == std::vector{8.0, 11.0, 14.0, 17.0});
}

TEST_CASE("rounds in flight share the workers") {
  const auto rounds = run_all("workload=xsinx delay=const:8ms in-flight=3 rounds=5");
  CHECK(values_of(rounds, &RoundScore::latency_ms) == std::vector{8.0, 16.0, 24.0, 24.0, 24.0});
}

TEST_CASE("overlapping virtual rounds are the same on one thread as on many") {
  const std::string mode = GENERATE("in-flight=4", "rate=300", "cancel=never");
  const auto flags = "workload=xsinx delay=pareto:2ms,1.5 drop=0.1 deadline=15ms " + mode;
  const auto threaded = run_all(flags);
  const auto single = run_all(flags, {.single_threaded = true});
  for (const auto field : {&RoundScore::mse, &RoundScore::latency_ms, &RoundScore::worker_ms}) {
    CHECK(values_of(threaded, field) == values_of(single, field));
  }
}

TEST_CASE("a stop ends a run with the rounds that were finished") {
  const std::string mode = GENERATE("in-flight=1", "in-flight=3", "rate=100");
  std::stop_source source;
  const auto rounds = run_all("workload=xsinx rounds=100000 " + mode,
                              {source.get_token(), [&](const Outcome& outcome, const RoundScore&) {
                                 if (outcome.round == 5) source.request_stop();
                               }});
  CHECK(rounds.size() >= 6);
  CHECK(rounds.size() < 12);
}

TEST_CASE("an open loop keeps its schedule across moments when the cluster is idle") {
  const auto flags = "workload=xsinx workers=10 rate=300 wait-for=2 rounds=300";
  const auto expected =
      values_of(run_all(flags, {.single_threaded = true}), &RoundScore::latency_ms);
  for (int attempt = 0; attempt < 5; ++attempt) {
    CHECK(values_of(run_all(flags), &RoundScore::latency_ms) == expected);
  }
}

TEST_CASE("what a run cannot vouch for gets a warning") {
  const auto warnings = [](const std::string& flags) {
    const RunPlan plan =
        PlanMaker().make(settings_from("workload=xsinx points=4 workers=8 " + flags));
    std::string all;
    for (const auto& warning : plan_warnings(plan)) all += warning;
    for (const auto& warning : run_warnings(plan, run_all(plan.settings))) all += warning;
    return all;
  };
  CHECK(warnings("scheme=replicate").empty());
  CHECK_THAT(warnings("scheme=replicate noise=0.1"), mentions("400 answers are marked exact"));
  CHECK_THAT(warnings("scheme=lagrange degree=1"), mentions("no polynomial of the degree"));
  CHECK_THAT(warnings("rate=190 deadline=1h"), mentions("queue behind one another"));
  CHECK_THAT(warnings("burst=3"), mentions("there are none"));
  CHECK_THAT(warnings("lambda-enc=1 tolerance=0.1"), mentions("stops too early"));
}

TEST_CASE("approximate agreement leaves out the answers that are exact or missing") {
  using enum Status;
  const Workload classifier{.f = [](double x) { return x; }, .classifier = true};
  const Matrix truth{{1, 0}, {1, 0}, {1, 0}, {1, 0}};
  const auto scored = [&](const std::vector<Status>& status) {
    const Outcome outcome{{.outputs = {{1, 0}, {0, 1}, {2, 0}, {3, 0}}, .status = status}};
    return score(outcome, truth, {}, classifier);
  };
  const std::vector rounds{scored({exact, approximate, approximate, missing}),
                           scored({exact, missing, missing, approximate}),
                           scored({exact, missing, missing, missing})};
  const Metric figure = metric("approximate_agreement");
  CHECK(figure(rounds) == 2 / 3.0);
  CHECK(std::isnan(figure({&rounds.back(), 1})));
}
