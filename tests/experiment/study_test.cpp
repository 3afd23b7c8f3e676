#include <stdexcept>

#include "report/saved_results.hpp"
#include "report/study_json.hpp"
#include "report/text_table.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace laggard;

namespace {

Study study_of_every_figure() {
  const Plot plot{
      .x = {"n"},
      .y = {"Error", true},
      .series = {{"fit", Plot::Style::dashed, {{1, NAN, NAN, NAN, ""}, {2, 3, 1, 4, "best"}}}},
      .rules = {{"goal", 2}},
      .callouts = {{"here", 2, 3}}};
  return {"Title",
          "",
          {"found"},
          {},
          {{"Section",
            "",
            {{"", "", plot},
             {"", "", HeatMap{"d", "m", "Time", {{1, 1, 2, ""}}}},
             {"", "", Stacks{"Time", {"wait", "work"}, {{"naive", {1, 2}}}}},
             {"", "", Lanes{"Time", 2, {"worker"}, {{0, 0, 1, "work", ""}}}},
             {"", "", TextTable{{"a", "b"}, {{"c", "d"}}}},
             {"", "", Listing{"laggard"}}}}}};
}

}  // namespace

TEST_CASE("a study is written around the command's own keys, in the shape that is read back") {
  const Json json = Json::parse(study_json("train", study_of_every_figure(), {{"runs", 3}}));
  std::vector<std::string> keys;
  for (const auto& entry : json.items()) keys.push_back(entry.key());
  CHECK(keys == std::vector<std::string>{"schema", "version", "kind", "host", "runs", "study"});
  CHECK_NOTHROW(read_results_json(Scratch().write("results.json", json.dump())));
  CHECK(json["study"]["sections"][0]["figures"][0]["content"]["series"][0]["points"].dump() ==
        R"([{"x":1.0,"y":null},{"x":2.0,"y":3.0,"low":1.0,"high":4.0,"note":"best"}])");
}

TEST_CASE("a command's data may be absent, but may not take a key of the study") {
  CHECK_NOTHROW(read_results_json(Scratch().write("results.json", study_json("train", {}, {}))));
  CHECK_THROWS_AS(study_json("train", {}, {{"kind", 1}}), std::logic_error);
  CHECK_THROWS_AS(study_json("train", {}, {{"study", 1}}), std::logic_error);
}

TEST_CASE("a text table has words to the left and numbers to the right") {
  const TextTable table{{"scheme", "time", "note"},
                        {{"naïve", "12.5 ms", "slow"}, {"coded", "−3 ms", ""}, {"none", "-"}}};
  CHECK(to_text(table) ==
        "scheme     time  note\n"
        "naïve   12.5 ms  slow\n"
        "coded     −3 ms\n"
        "none          -\n");
  CHECK(to_text(TextTable{}).empty());
}
