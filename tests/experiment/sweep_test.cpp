#include "experiment/sweep/sweep.hpp"

#include <fstream>

#include "io/bytes.hpp"
#include "io/output_file.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/settings.hpp"

using namespace laggard;
namespace fs = std::filesystem;

namespace {

Scenario scenario(const Scratch& scratch, const std::string& toml) {
  return parse_scenario("workload = 'xsinx'\npoints = 4\nworkers = 12\n" + toml,
                        scratch / "s.toml");
}

Results sweep(const std::string& toml, const Scratch& scratch = Scratch()) {
  return Sweep(scenario(scratch, toml), {scratch / "out", 2}).run().value();
}

/// Every field of every round; NaN would never compare equal.
std::vector<double> figures(const std::vector<RoundScore>& rounds) {
  std::vector<double> all;
  for (const Field<RoundScore>& field : score_fields()) {
    for (const double value : values_of(rounds, field.member)) all.push_back(value);
  }
  return all;
}

/// Sweeps, and then resumes with the first `count` checkpoints as version 0.1.0 wrote them.
Results resumed_from_old(const std::string& toml, const Scratch& scratch, std::size_t count = 99) {
  sweep(toml, scratch);
  for (const auto& file : fs::directory_iterator(scratch / "out" / "checkpoints")) {
    if (count-- == 0) break;
    constexpr std::string_view newer = "work approximate approximate_agreeing";
    std::string bytes = read_bytes(file, 1 << 24);
    bytes.replace(bytes.find(newer), newer.size(), "a b c");
    std::ofstream(file.path()) << "laggard checkpoint 1" << bytes.substr(bytes.find('\n'));
  }
  Sweep again(scenario(scratch, toml), {scratch / "out"});
  Results results = again.run().value();
  CHECK(again.damaged_checkpoints() == 0);
  CHECK(again.resumed_runs() >= results.cells.size());
  return results;
}

}  // namespace

TEST_CASE("cells that share their replies give what each gives alone") {
  const Results results = sweep(R"(
    scheme = ["hedge", "letcc"]
    deadline = ["2ms", "9ms", "5ms"]
    cancel = ["at-stop", "never"]
    drop = 0.2
    rounds = 30
  )");
  REQUIRE(results.cells.size() == 12);
  for (const CellResult& cell : results.cells) {
    CAPTURE(cell.series, describe(cell.place));
    CHECK(figures(cell.rounds) == figures(run_all(cell.settings)));
  }
}

TEST_CASE("the best of an axis is chosen on another seed, and shown on the scenario's") {
  // After a constant 5 ms, only the early backup can meet the deadline.
  const Results results = sweep(R"(
    scheme = "hedge"
    delay = "const:5ms"
    drop = 0.3
    deadline = "8ms"
    hedge_after = { best = ["7ms", "2ms", "4ms"], by = "answered_share" }
  )");
  CHECK(results.cells.at(0).settings.hedge_after == "2ms");
  CHECK(results.cells.at(0).settings.seed == 1);
  CHECK(results.cells.at(0)["answered_share"].low <= 0.91);
  CHECK(results.cells.at(0)["answered_share"].high >= 0.91);
}

TEST_CASE("a short trace widens the intervals, however many rounds there are") {
  const Scratch scratch;
  scratch.write("t.csv", "ms\n3\n9\n1\n14\n4\n2\n30\n6\n5\n8\n");
  const auto width = [&](const std::string& more) {
    const Results results =
        sweep("delay = 'trace:t.csv'\nwait_for = 6\nrounds = 400\n" + more, scratch);
    CHECK_THAT(results.warnings.at(0), mentions("thin tail"));
    const Interval latency = results.cells.at(0)["latency_mean_ms"];
    return latency.high - latency.low;
  };
  CHECK(width("") > 5 * width("trace_resamples = 0"));
}

TEST_CASE("a stopped sweep resumes, unless a file has changed") {
  const Scratch scratch;
  scratch.write("x.csv", "1\n2\n3\n0.5\n");
  const std::string toml = "input = 'x.csv'\nrounds = 10\ndrop = [0, 0.1, 0.2, 0.3]";

  std::stop_source source;
  const auto stop_halfway = [&](std::string_view, double share) {
    if (share > 0.6) source.request_stop();
  };
  CHECK(!Sweep(scenario(scratch, toml), {scratch / "out", 1, source.get_token(), stop_halfway})
             .run());

  const bool changed = GENERATE(false, true);
  if (changed) scratch.write("x.csv", "1\n2\n3\n0.6\n");
  Sweep again(scenario(scratch, toml), {scratch / "out"});
  const Results results = again.run().value();
  CHECK(again.resumed_runs() == (changed ? 0 : 2));
  for (const CellResult& cell : results.cells)
    CHECK(figures(cell.rounds) == figures(run_all(cell.settings)));
}

TEST_CASE("a checkpoint of version 1 opens by its fields' names, and a cut one does not") {
  const Scratch scratch;
  const std::vector<double> round{4, 1, 0.25, 99, 7.5};
  const std::string bytes =
      "laggard checkpoint 1\nkey\nround stop_reason mse retired latency_ms\n1 \n" +
      std::string(reinterpret_cast<const char*>(round.data()), round.size() * sizeof(double));
  const fs::path file = scratch / "3dc94a19365b10ec.checkpoint";
  const Checkpoints checkpoints(file.parent_path());

  write_file(file, bytes);
  const RoundScore score = checkpoints.load("key").value().at(0).at(0);
  CHECK(score.round == 4);
  CHECK(score.stop_reason == StopReason::enough);
  CHECK(score.mse == 0.25);
  CHECK(score.latency_ms == 7.5);

  write_file(file, bytes.substr(0, bytes.size() - 1));
  CHECK(!checkpoints.load("key"));
}

TEST_CASE("the figures that an old checkpoint lacks are derived from those that it has") {
  const std::string toml = R"(
    scheme = ["hedge", "letcc"]
    decoder = "kriging"
    drop = 0.4
    rounds = 20
    [[case]]
    workload = "lenet5"
  )";
  for (const CellResult& cell : resumed_from_old(toml, Scratch()).cells) {
    CHECK(cell["approximate_agreement"].value > 0);
    CHECK(figures(cell.rounds) == figures(run_all(cell.settings)));
  }
}

TEST_CASE("work that cannot be derived is absent, even if only some of a cell's runs are old") {
  const Scratch scratch;
  scratch.write("t.csv", "ms\n3\n9\n1\n14\n");
  const std::string batched = GENERATE("grain = 2", "balance = 'adaptive'");
  const std::size_t old_checkpoints = GENERATE(1, 99);
  const Results results =
      resumed_from_old("scheme = 'uncoded'\ndelay = 'trace:t.csv'\nrounds = 5\n" + batched, scratch,
                       old_checkpoints);
  const Interval work = results.cells.at(0)["work_per_input"];
  CHECK((std::isnan(work.value) && std::isnan(work.low) && std::isnan(work.high)));
  CHECK(results.cells.at(0)["tasks_mean"].value > 0);
}

TEST_CASE("a winner needs evidence, and is not undone by a rare round with no reply") {
  const auto finding = [](const std::string& more) {
    const std::string toml = "scheme = ['uncoded', 'letcc']\n[[case]]\nworkers = 6\n" + more;
    return sweep(toml).findings.at(0).text;
  };
  CHECK_THAT(finding("drop = 0.25\nrounds = 500"), mentions("On error, uncoded wins."));
  CHECK_THAT(finding("drop = 0.25\nrounds = 500"), mentions("rounds that got no reply"));
  CHECK_THAT(finding("drop = 0.8\nrounds = 500"), mentions("On error, letcc wins."));
  CHECK_THAT(finding("rounds = 5"), mentions("20 rounds or more"));
}

TEST_CASE("keys that can have no effect are pointed out") {
  CHECK_THAT(sweep("scheme = 'bacc'\nlambda_dec = [0, 1]").warnings.at(0), mentions("lambda_dec"));
  CHECK_REFUSED(sweep("lambda_dec = { best = [0, 1], by = 'accuracy' }"), "has no accuracy");
}

TEST_CASE("a sweep that is stopped before or after its runs ends there, and loses none") {
  const Scratch scratch;
  const Scenario grid = scenario(scratch, "rounds = 10\ndrop = [0, 0.1]");
  std::stop_source source;
  const auto stop_late = [&](std::string_view stage, double) {
    if (stage == "statistics") source.request_stop();
  };
  CHECK(!Sweep(grid, {scratch / "out", 1, source.get_token(), stop_late}).run());
  CHECK_THROWS_AS(Sweep(grid, {scratch / "out", 1, source.get_token()}), Stopped);

  Sweep again(grid, {scratch / "out"});
  CHECK(again.run());
  CHECK(again.resumed_runs() == 2);
}
