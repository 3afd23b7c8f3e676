#include "report/study_json.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/named_values.hpp"
#include "report/saved_results.hpp"

namespace laggard {

static constexpr auto value_names(Plot::Style) {
  return std::array{"line", "marked_line", "marks", "dashed"};
}

static Json with_note(Json json, const std::string& note) {
  if (!note.empty()) json["note"] = note;
  return json;
}

// The JSON library finds these by argument-dependent lookup, so no unnamed namespace can hold them.
static void to_json(Json& json, const Axis& a) { json = {LAGGARD_VALUES(a, label, logarithmic)}; }

static void to_json(Json& json, const Plot::Point& point) {
  json = {LAGGARD_VALUES(point, x, y)};
  if (std::isfinite(point.low)) json["low"] = point.low;
  if (std::isfinite(point.high)) json["high"] = point.high;
  json = with_note(std::move(json), point.note);
}

static void to_json(Json& json, const Plot::Series& series) {
  json = {{"name", series.name}, {"style", name_of(series.style)}, {"points", series.points}};
}

static void to_json(Json& json, const Plot::Rule& rule) {
  json = {LAGGARD_VALUES(rule, label, at, vertical)};
}

static void to_json(Json& json, const Plot::Callout& callout) {
  json = {LAGGARD_VALUES(callout, label, x, y)};
}

static void to_json(Json& json, const Plot& plot) {
  json = {{"type", "plot"}, LAGGARD_VALUES(plot, x, y, series, rules, callouts)};
}

static void to_json(Json& json, const HeatMap::Cell& cell) {
  json = with_note({LAGGARD_VALUES(cell, x, y, value)}, cell.note);
}

static void to_json(Json& json, const HeatMap& map) {
  json = {{"type", "heat_map"}, LAGGARD_VALUES(map, x_label, y_label, value_label, cells)};
}

static void to_json(Json& json, const Stacks::Bar& bar) {
  json = {LAGGARD_VALUES(bar, name, values)};
}

static void to_json(Json& json, const Stacks& stacks) {
  json = {{"type", "stacks"}, LAGGARD_VALUES(stacks, value_label, parts, bars)};
}

static void to_json(Json& json, const Lanes::Span& span) {
  json = with_note({LAGGARD_VALUES(span, lane, from, to, kind)}, span.note);
}

static void to_json(Json& json, const Lanes& lanes) {
  json = {{"type", "lanes"}, LAGGARD_VALUES(lanes, time_label, end, lanes, spans)};
}

static void to_json(Json& json, const TextTable& table) {
  json = {{"type", "table"}, LAGGARD_VALUES(table, header, rows)};
}

static void to_json(Json& json, const Listing& listing) {
  json = {{"type", "listing"}, {"text", listing.text}};
}

static void to_json(Json& json, const Figure& figure) {
  json = {LAGGARD_VALUES(figure, title, caption)};
  std::visit([&](const auto& content) { json["content"] = content; }, figure.content);
}

static void to_json(Json& json, const Section& section) {
  json = {LAGGARD_VALUES(section, title, text, figures)};
}

std::string study_json(std::string_view kind, const Study& study, Json data) {
  Json json{{"schema", results_schema},
            {"version", LAGGARD_VERSION},
            {"kind", kind},
            {"host", host_json()}};
  // An ordered object copies its values when it grows.
  json.get_ref<Json::object_t&>().reserve(json.size() + data.size() + 1);
  const auto add = [&](const std::string& key, Json value) {
    if (json.contains(key)) throw std::logic_error("a study's data cannot have the key " + key);
    json[key] = std::move(value);
  };
  for (const auto& entry : data.items()) add(entry.key(), std::move(entry.value()));
  add("study", {LAGGARD_VALUES(study, title, description, findings, warnings, sections)});
  return dump(json, -1);
}

}  // namespace laggard
