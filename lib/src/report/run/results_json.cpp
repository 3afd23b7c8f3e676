#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "report/json.hpp"
#include "report/results_files.hpp"
#include "report/saved_results.hpp"

namespace laggard {
namespace {

Json with_interval(Json json, const Interval& interval) {
  json.update({LAGGARD_VALUES(interval, value, low, high)});
  return json;
}

/// Pairs of a latency and the share of rounds that took at least as long. Every round in the far
/// tail gets a point, and the points get sparser towards the fastest rounds.
Json latency_tail(const std::vector<RoundScore>& rounds) {
  std::vector<double> latencies = values_of(rounds, &RoundScore::latency_ms);
  std::ranges::sort(latencies);
  const std::size_t count = latencies.size();
  Json points = Json::array();
  for (std::size_t i = 0; i < count;) {
    points.push_back({latencies[i], static_cast<double>(count - i) / static_cast<double>(count)});
    // Skip about 5% of the remaining rounds, to the first round of a strictly higher latency.
    const double stride_end = latencies[i + (count - i) / 20];
    const auto next = stride_end > latencies[i] ? std::ranges::lower_bound(latencies, stride_end)
                                                : std::ranges::upper_bound(latencies, stride_end);
    i = next - latencies.begin();
  }
  return points;
}

Json timeline_json(const Timeline& timeline, Duration deadline) {
  Json tasks = Json::array();
  for (const TaskRecord& task : timeline.tasks) {
    if (task.fate == TaskRecord::Fate::never_started) continue;
    tasks.push_back({{"task", task.task},
                     {"worker", task.worker},
                     {"attempt", task.attempt},
                     {"started_ms", to_ms(task.started)},
                     {"ended_ms", to_ms(task.ended)},
                     {"fate", name_of(task.fate)}});
  }
  return {{"clock", name_of(Clock::virtual_time)},
          {"stop_ms", to_ms(timeline.stopped)},
          {"deadline_ms", to_ms(deadline)},
          {"stop_reason", name_of(timeline.stop_reason)},
          {"tasks", std::move(tasks)}};
}

/// log N to the base 1/p: about the longest run of losses among N replies that are each lost
/// independently with probability p.
Json longest_run_reference(const RunSettings& settings) {
  if (settings.drop <= 0 || settings.drop >= 1) return nullptr;
  return -std::log(static_cast<double>(settings.workers)) / std::log(settings.drop);
}

Json cell_json(const CellResult& cell, std::size_t id) {
  Json at = Json::object();
  for (const Coordinate& c : cell.place) {
    at[c.axis] = {{"text", c.text}, {"number", c.number ? Json(*c.number) : Json()}};
  }
  Json metrics;
  for (const Metric& metric : all_metrics()) {
    metrics[std::string(metric.name)] = with_interval(
        {{"samples", values_of(cell.rounds, metric.field).size()}}, cell[metric.name]);
  }
  return {
      {"id", id},
      {"scheme", cell.settings.scheme},
      {"series", cell.series},
      {"at", std::move(at)},
      {"situation", cell.situation},
      {"config", config_json(cell.settings)},
      {"data", cell.data},
      {"picked", cell.picked.empty() ? Json() : Json(cell.picked)},
      {"rounds", cell.rounds.size()},
      {"failed_rounds", failed_rounds(cell.rounds)},
      {"metrics", std::move(metrics)},
      {"longest_run_reference", longest_run_reference(cell.settings)},
      {"latency_tail", latency_tail(cell.rounds)},
      {"warnings", cell.warnings},
      {"timeline", cell.timeline ? timeline_json(*cell.timeline, cell.settings.deadline) : Json()}};
}

Json slope_json(const Slope& slope) {
  Json json = with_interval({{"cells", slope.cells}, {"metric", slope.metric}}, slope.slope);
  json["intercept"] = slope.intercept;
  json["bound"] =
      slope.bound ? Json{{"text", slope.bound->text}, {"slope", slope.bound->slope}} : Json();
  return json;
}

Json finding_json(const Finding& finding) {
  return {{"where", finding.where}, {"text", finding.text}};
}

Json difference_json(const Difference& d) {
  return with_interval({{"cell", d.cell}, {"baseline", d.baseline}, {"metric", d.metric}},
                       d.interval);
}

/// Adds a list to the text of an object, an item at a time: as a tree, JSON is ten times larger.
template <class Item, class ToJson>
void append_list(std::string& object, std::string_view key, const std::vector<Item>& items,
                 const ToJson& to_json) {
  object.resize(object.rfind('}'));
  object.append(",\"").append(key).append("\":[");
  for (const Item& item : items) {
    if (&item != items.data()) object += ',';
    object += dump(to_json(item), -1);
    object.pop_back();  // the line's end
  }
  object += "]}\n";
}

}  // namespace

std::string results_json(const Results& results) {
  std::string text = dump({{"schema", results_schema},
                           {"version", LAGGARD_VERSION},
                           {"name", results.scenario.name},
                           {"description", results.scenario.description},
                           {"scenario", results.scenario.text},
                           {"seed", results.cells.front().settings.seed},
                           {"host", host_json()},
                           {"confidence", confidence},
                           {"plot", results.scenario.plot},
                           {"warnings", results.warnings}},
                          -1);
  append_list(text, "findings", results.findings, finding_json);
  append_list(text, "cells", results.cells, [&](const CellResult& cell) {
    return cell_json(cell, &cell - results.cells.data());
  });
  append_list(text, "differences", results.differences, difference_json);
  append_list(text, "slopes", results.slopes, slope_json);
  return text;
}

}  // namespace laggard
