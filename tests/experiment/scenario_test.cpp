#include "experiment/sweep/cells.hpp"
#include "experiment/sweep/range.hpp"
#include "support/catch.hpp"

using namespace laggard;
using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

namespace {

std::vector<Cell> cells_of(std::string_view toml) {
  return make_cells(parse_scenario(toml, "dir/s.toml"));
}

Texts labels_of(std::string_view toml) {
  Texts labels;
  for (const Cell& cell : cells_of(toml))
    labels.push_back(cell.series + " @ " + describe(cell.place));
  return labels;
}

Texts values_of(std::string_view name, const Range& range) {
  return expand(range, *find_setting<RunSettings>(name));
}

}  // namespace

TEST_CASE("ranges are linear or logarithmic, in the setting's own kind") {
  CHECK(values_of("drop", {"0", "0.3", 4}) == Texts{"0", "0.1", "0.2", "0.3"});
  CHECK(values_of("workers", {"32", "256", 4, true}) == Texts{"32", "64", "128", "256"});
  CHECK(values_of("workers", {"1", "3", 9}) == Texts{"1", "2", "3"});
  CHECK(values_of("deadline", {"10ms", "1s", 5, true}) ==
        Texts{"10ms", "31.6ms", "100ms", "316ms", "1s"});
  CHECK(values_of("deadline", {"1s", "1.001s", 4}) ==
        Texts{"1s", "1.00033s", "1.00067s", "1.001s"});
  CHECK_REFUSED(values_of("drop", {"0", "0.3", 4, true}), "above 0");
  CHECK_REFUSED(values_of("scheme", {"bacc", "letcc", 2}), "two numbers or two times");
}

TEST_CASE("axes multiply in the file's order, and a scheme's option is no axis for the others") {
  CHECK(labels_of(R"(
    lambda-dec = [0, 0.5]
    scheme = ["bacc", "letcc"]
    drop = [0.1]
    points = 4
  )") == Texts{"bacc @ drop 0.1", "letcc, lambda_dec 0 @ drop 0.1",
               "letcc, lambda_dec 0.5 @ drop 0.1"});
}

TEST_CASE("a case replaces the scenario's keys") {
  const auto cells = cells_of(R"(
    deadline = ["1ms", "2ms"]
    seed = 7
    [[case]]
    name = "a"
    [[case]]
    deadline = "5ms"
    delay = "trace:t.csv"
    input = "/data/x.npy"
  )");
  REQUIRE(cells.size() == 3);
  CHECK(describe(cells[1].place) == "a, deadline 2ms");
  CHECK(cells[1].place[1].number == 2);
  const RunSettings& last = cells[2].candidates.front();
  CHECK(describe(cells[2].place) == "case 2");
  CHECK(last.deadline == 5ms);
  CHECK(last.seed == 7);
  CHECK(last.delay == "trace:dir/t.csv");
  CHECK(last.input == "/data/x.npy");
}

TEST_CASE("best makes candidates, not cells") {
  const auto cells = cells_of(R"(
    scheme = ["hedge", "bacc"]
    hedge_after = { best = { from = "1ms", to = "3ms", steps = 3 }, by = "latency_p99_ms" }
  )");
  REQUIRE(cells.size() == 2);
  CHECK(cells[0].series == "hedge, best hedge_after");
  CHECK(cells[0].candidates.at(2).hedge_after == "3ms");
  CHECK(cells[0].best_by->name == "latency_p99_ms");
  CHECK(cells[1].candidates.size() == 1);
  CHECK(labels_of("scheme = { best = ['bacc', 'letcc'] }") == Texts{"best scheme @ "});
}

TEST_CASE("a flag replaces a key, and images go only to the network") {
  Scenario scenario = parse_scenario(R"(
    rounds = [1, 2]
    [[case]]
    workload = "xsinx"
    [[case]]
    workload = "lenet5"
  )",
                                     "s.toml");
  override_key(scenario, *find_setting<RunSettings>("rounds"), "9");
  override_key(scenario, *find_setting<RunSettings>("input"), "digits.gz");
  const auto cells = make_cells(scenario);
  REQUIRE(cells.size() == 2);
  CHECK(cells[0].candidates[0].rounds == 9U);
  CHECK(cells[0].candidates[0].input.empty());
  CHECK(cells[1].candidates[0].input == "digits.gz");
}

TEST_CASE("a mistake is refused with its line") {
  CHECK_REFUSED(cells_of("\ndedline = '1ms'"),
                "dir/s.toml, line 2: unknown key 'dedline'; did you mean 'deadline'?");
  CHECK_REFUSED(cells_of("[[case]]\n\nwrokers = 3"),
                "line 3: unknown key 'wrokers'; did you mean 'workers'");
  CHECK_REFUSED(cells_of("drop = { from = 0, to = 1, step = 3 }"), "did you mean 'steps'");
  CHECK_REFUSED(cells_of("deadline = ['1ms', 2]"), "line 1: deadline: '2' has no unit");
  CHECK_REFUSED(cells_of("drop = []"), "no values");
  CHECK_REFUSED(cells_of("wait_for = 1\nwait-for = 2"), "line 2: wait-for is given twice");
  CHECK_REFUSED(cells_of("version = 2"), "version must be the number 1");
  CHECK_REFUSED(cells_of("\nscheme = letcc"), "line 2: this is not TOML");
  CHECK_REFUSED(cells_of("output = '../y.npy'"), "plain file name");
  CHECK_REFUSED(cells_of("seed = { from = 1, to = 1000, steps = 1000 }\n"
                         "workers = { from = 1, to = 1000, steps = 1000 }"),
                "at most 5000 cells");
}
