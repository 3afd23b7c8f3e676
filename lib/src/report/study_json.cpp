#include "report/study_json.hpp"

#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "report/saved_results.hpp"

namespace laggard {
namespace {

template <class Item>
Json list_json(const std::vector<Item>& items);

Json with_note(Json json, const std::string& note) {
  if (!note.empty()) json["note"] = note;
  return json;
}

Json json_of(const Axis& axis) {
  return {{"label", axis.label}, {"logarithmic", axis.logarithmic}};
}

Json json_of(const Plot::Point& point) {
  Json json{{"x", point.x}, {"y", point.y}};
  if (std::isfinite(point.low)) json["low"] = point.low;
  if (std::isfinite(point.high)) json["high"] = point.high;
  return with_note(std::move(json), point.note);
}

Json json_of(const Plot::Series& series) {
  constexpr std::array styles{"line", "marked_line", "marks", "dashed"};
  return {{"name", series.name},
          {"style", styles.at(static_cast<std::size_t>(series.style))},
          {"points", list_json(series.points)}};
}

Json json_of(const Plot::Rule& rule) {
  return {{"label", rule.label}, {"at", rule.at}, {"vertical", rule.vertical}};
}

Json json_of(const Plot::Callout& callout) {
  return {{"label", callout.label}, {"x", callout.x}, {"y", callout.y}};
}

Json json_of(const Plot& plot) {
  return {{"type", "plot"},
          {"x", json_of(plot.x)},
          {"y", json_of(plot.y)},
          {"series", list_json(plot.series)},
          {"rules", list_json(plot.rules)},
          {"callouts", list_json(plot.callouts)}};
}

Json json_of(const HeatMap::Cell& cell) {
  return with_note({{"x", cell.x}, {"y", cell.y}, {"value", cell.value}}, cell.note);
}

Json json_of(const HeatMap& map) {
  return {{"type", "heat_map"},
          {"x_label", map.x_label},
          {"y_label", map.y_label},
          {"value_label", map.value_label},
          {"cells", list_json(map.cells)}};
}

Json json_of(const Stacks::Bar& bar) { return {{"name", bar.name}, {"values", bar.values}}; }

Json json_of(const Stacks& stacks) {
  return {{"type", "stacks"},
          {"value_label", stacks.value_label},
          {"parts", stacks.parts},
          {"bars", list_json(stacks.bars)}};
}

Json json_of(const Lanes::Span& span) {
  return with_note({{"lane", span.lane}, {"from", span.from}, {"to", span.to}, {"kind", span.kind}},
                   span.note);
}

Json json_of(const Lanes& lanes) {
  return {{"type", "lanes"},
          {"time_label", lanes.time_label},
          {"end", lanes.end},
          {"lanes", lanes.lanes},
          {"spans", list_json(lanes.spans)}};
}

Json json_of(const TextTable& table) {
  return {{"type", "table"}, {"header", table.header}, {"rows", table.rows}};
}

Json json_of(const Listing& listing) { return {{"type", "listing"}, {"text", listing.text}}; }

Json json_of(const Figure& figure) {
  return {{"title", figure.title},
          {"caption", figure.caption},
          {"content", std::visit([](const auto& part) { return json_of(part); }, figure.content)}};
}

Json json_of(const Section& section) {
  return {
      {"title", section.title}, {"text", section.text}, {"figures", list_json(section.figures)}};
}

Json json_of(const Study& study) {
  return {{"title", study.title},
          {"description", study.description},
          {"findings", study.findings},
          {"warnings", study.warnings},
          {"sections", list_json(study.sections)}};
}

template <class Item>
Json list_json(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

}  // namespace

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
  add("study", json_of(study));
  return dump(json, -1);
}

}  // namespace laggard
