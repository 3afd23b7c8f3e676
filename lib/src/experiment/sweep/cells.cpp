#include "experiment/sweep/cells.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/require.hpp"
#include "experiment/sweep/range.hpp"

namespace laggard {
namespace {

void add_candidates(Cell& cell, const Key& key) {
  require(!cell.best_by || cell.best_by->name == key.best_by->name,
          "keys that are chosen together must be best by the same metric");
  cell.best_by = key.best_by;
  cell.series += (key.setting->name == "scheme" ? "" : ", ") + ("best " + key.setting->key());
  std::vector<RunSettings> candidates;
  for (RunSettings candidate : cell.candidates) {
    for (const std::string& value : key.values) {
      key.apply(candidate, value);
      candidates.push_back(candidate);
    }
  }
  cell.candidates = std::move(candidates);
}

Cell make_cell(RunSettings settings, const Case& one, const Choice& choice) {
  for (const auto& [key, value] : choice) {
    if (key->setting->name == "scheme") key->apply(settings, value);
  }
  const auto scheme_key =
      std::ranges::find(one.keys, find_setting<RunSettings>("scheme"), &Key::setting);
  const bool best_scheme = scheme_key != one.keys.end() && scheme_key->best_by;
  const auto applies = [&](const Key& key) {
    return best_scheme || !ignores(settings.scheme, key.setting->name);
  };

  Cell cell{.series = best_scheme ? "" : settings.scheme};
  if (!one.name.empty()) cell.place.push_back({"case", one.name});
  std::string options;
  for (const auto& [key, value] : choice) {
    const Setting& setting = *key->setting;
    if (!applies(*key)) continue;
    key->apply(settings, value);
    if (!key->is_axis || setting.name == "scheme") continue;
    std::string text = to_text(setting.value_of(value));
    if (is_scheme_option(setting.name)) {
      options += fmt::format(", {} {}", setting.key(), text);
    } else {
      cell.place.push_back({setting.key(), text, axis_number(text)});
    }
  }

  cell.candidates = {settings};
  if (best_scheme) add_candidates(cell, *scheme_key);
  cell.series += options;
  for (const Key& key : one.keys) {
    if (key.best_by && key.setting->name != "scheme" && applies(key)) add_candidates(cell, key);
  }
  return cell;
}

}  // namespace

std::vector<Choice> product(const Scenario& scenario, const Case& one) {
  double size = 1;
  for (const Key& key : one.keys) size *= static_cast<double>(key.values.size());
  require(size <= 20 * max_cells,
          "{}: the axes make {:.0f} combinations; a sweep has at most {} cells", scenario.file,
          size, max_cells);

  std::vector<Choice> choices(1);
  for (const Key& key : one.keys) {
    if (key.best_by) continue;
    std::vector<Choice> longer;
    for (const Choice& choice : choices) {
      for (const std::string& value : key.values)
        longer.emplace_back(choice).emplace_back(&key, value);
    }
    choices = std::move(longer);
  }
  return choices;
}

std::string describe(const Place& place) {
  std::string text;
  for (const Coordinate& coordinate : place) {
    if (!text.empty()) text += ", ";
    text += coordinate.axis == "case" ? coordinate.text : coordinate.axis + ' ' + coordinate.text;
  }
  return text;
}

Place without(Place place, std::string_view axis) {
  std::erase_if(place, [&](const Coordinate& coordinate) { return coordinate.axis == axis; });
  return place;
}

std::vector<Cell> make_cells(const Scenario& scenario) {
  std::vector<Cell> cells;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Case& one : scenario.cases) {
    for (const Choice& choice : product(scenario, one)) {
      Cell cell = make_cell(scenario.base, one, choice);
      if (seen.emplace(cell.series, describe(cell.place)).second) cells.push_back(std::move(cell));
      require(cells.size() <= max_cells, "{}: a sweep has at most {} cells", scenario.file,
              max_cells);
    }
  }
  return cells;
}

std::set<std::string> unheeded_keys(const Scenario& scenario, const std::vector<Cell>& cells) {
  std::set<std::string> schemes;
  for (const Cell& cell : cells) {
    for (const RunSettings& candidate : cell.candidates) schemes.insert(candidate.scheme);
  }
  std::set<std::string> keys;
  for (const Case& one : scenario.cases) {
    for (const Key& key : one.keys) {
      const auto ignores_it = [&](const std::string& scheme) {
        return ignores(scheme, key.setting->name);
      };
      if (std::ranges::all_of(schemes, ignores_it)) keys.insert(key.setting->key());
    }
  }
  return keys;
}

}  // namespace laggard
