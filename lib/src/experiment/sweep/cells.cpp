#include "experiment/sweep/cells.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/require.hpp"
#include "experiment/sweep/range.hpp"

namespace laggard {
namespace {

constexpr std::size_t max_cells = 5000;

/// A value for each key that is not left to "best".
using Choice = std::vector<std::pair<const Key*, std::string>>;

/// Every choice along a case's axes. Throws InputError if there are far too many.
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

template <class Settings>
void add_candidates(CellOf<Settings>& cell, const Key& key) {
  require(!cell.best_by || cell.best_by->name == key.best_by->name,
          "keys that are chosen together must be best by the same metric");
  cell.best_by = key.best_by;
  cell.series += (key.names_scheme() ? "" : ", ") + ("best " + key.setting->key());
  std::vector<Settings> candidates;
  for (Settings candidate : cell.candidates) {
    for (const std::string& value : key.values) {
      key.apply(candidate, value);
      candidates.push_back(candidate);
    }
  }
  cell.candidates = std::move(candidates);
}

template <class Settings>
CellOf<Settings> make_cell(Settings settings, const Case& one, const Choice& choice) {
  for (const auto& [key, value] : choice) {
    if (key->names_scheme()) key->apply(settings, value);
  }
  const auto scheme_key = std::ranges::find_if(one.keys, &Key::names_scheme);
  const bool best_scheme = scheme_key != one.keys.end() && scheme_key->best_by;
  const auto applies = [&](const Key& key) {
    return best_scheme || !ignores(settings, *key.setting);
  };

  CellOf<Settings> cell{.series = best_scheme ? "" : settings.scheme};
  if (!one.name.empty()) cell.place.push_back({"case", one.name});
  std::string options;
  for (const auto& [key, value] : choice) {
    const Setting& setting = *key->setting;
    if (!applies(*key)) continue;
    key->apply(settings, value);
    if (!key->is_axis || key->names_scheme()) continue;
    std::string text = to_text(setting.value_of(value));
    if (setting.has(Trait::scheme_option)) {
      options += fmt::format(", {} {}", setting.key(), text);
    } else {
      cell.place.push_back({setting.key(), text, axis_number(text)});
    }
  }

  cell.candidates = {settings};
  if (best_scheme) add_candidates(cell, *scheme_key);
  cell.series += options;
  for (const Key& key : one.keys) {
    if (key.best_by && !key.names_scheme() && applies(key)) add_candidates(cell, key);
  }
  return cell;
}

}  // namespace

std::string describe(const Place& place) {
  std::string text;
  for (const Coordinate& coordinate : place) {
    if (!text.empty()) text += ", ";
    text += coordinate.axis == "case" ? coordinate.text : coordinate.axis + ' ' + coordinate.text;
  }
  return text;
}

std::string case_name(const Place& place) {
  return !place.empty() && place.front().axis == "case" ? place.front().text : "";
}

Place without(Place place, std::string_view axis) {
  std::erase_if(place, [&](const Coordinate& coordinate) { return coordinate.axis == axis; });
  return place;
}

template <class Settings>
std::vector<CellOf<Settings>> make_cells(const Scenario& scenario) {
  std::vector<CellOf<Settings>> cells;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Case& one : scenario.cases) {
    for (const Choice& choice : product(scenario, one)) {
      CellOf<Settings> cell = make_cell(std::get<Settings>(scenario.bases), one, choice);
      if (seen.emplace(cell.series, describe(cell.place)).second) cells.push_back(std::move(cell));
      require(cells.size() <= max_cells, "{}: a sweep has at most {} cells", scenario.file,
              max_cells);
    }
  }
  return cells;
}

template std::vector<Cell> make_cells(const Scenario&);
template std::vector<CellOf<TrainSettings>> make_cells(const Scenario&);
template std::vector<CellOf<StreamSettings>> make_cells(const Scenario&);

}  // namespace laggard
