// Scenarios, and their text after a flag.
#include <laggard/core/error.hpp>

#include "experiment/sweep/scenario.hpp"
#include "fuzz/target.hpp"

namespace laggard::fuzz {
namespace {

/// Each case's name, and its keys' names and values in order, apart from `left_out`.
std::vector<std::string> contents(const Scenario& scenario, const Setting& left_out) {
  std::vector<std::string> words{scenario.name, scenario.description};
  for (const Case& one : scenario.cases) {
    words.push_back(one.name);
    for (const Key& key : one.keys) {
      if (key.setting == &left_out) continue;
      words.push_back(key.setting->key());
      for (const std::string& value : key.values) {
        words.push_back(to_text(key.setting->value_of(value)));
      }
    }
  }
  return words;
}

void read_as_scenario(std::string_view text) {
  Scenario scenario = parse_scenario(text, "input");
  const Setting& seed = *scenario.find("seed");
  const std::vector<std::string> before = contents(scenario, seed);
  try {
    override_key(scenario, seed, "7");
  } catch (const InputError& error) {
    expect(false, std::string("a rewritten scenario reads: ") + error.what());
  }
  expect(contents(parse_scenario(scenario.text, "input"), seed) == before,
         "a flag changes only its own key");
}

}  // namespace

Target scenario_target() {
  return {
      "scenario",
      read_as_scenario,
      {"version = 1 # a.b\nname = 'x.y'\nscheme = ['hedge', \"letcc\"]\ndrop = [0.1, 2e-1]\n",
       "description = \"\"\"a\\\n \\\"b\"\"\"\"\nworkers = { from = 4, to = 9, steps = 3 }\n",
       "hedge_after.best = ['p50']\n[[case]]\nname = 'é'\nseed = 3\n[[case]]\ncontiguous = true",
       "command = 'train'\nscheme = ['ignore', 'tandon']\n[for.ignore]\ntolerate = 1\n"}};
}

}  // namespace laggard::fuzz
