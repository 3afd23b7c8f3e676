#include "report/stream/stream_report.hpp"

#include <cmath>

#include "core/units.hpp"
#include "report/json.hpp"
#include "report/prose.hpp"
#include "report/text_table.hpp"

namespace laggard {
namespace {

constexpr int stream_schema = 1;

std::string stream_heading(const StreamPlan& plan) {
  const StreamSettings& s = plan.settings;
  std::string text = fmt::format("{} on {}, by the {} clock\n{}", s.workload,
                                 plan.group.workload.source.name, name_of(s.clock), s.scheme);
  if (s.forms_groups()) {
    text += fmt::format(" with {} for {}", counted(plan.group.scheme.code().workers(), "task"),
                        counted(s.points, "request"));
  }
  text += fmt::format(", {}, delay {}, deadline {}, seed {}\n{:.6g} requests a second ({})",
                      counted(s.workers, "worker"), s.delay, format_duration(s.deadline), s.seed,
                      *s.rate, s.arrivals);
  if (plan.load() > 0) text += fmt::format(", which is {:.0f}% of capacity", 100 * plan.load());
  return text + "\n\n";
}

}  // namespace

std::string stream_text(const StreamPlan& plan, const StreamFigures& figures) {
  TextTable table{{"", "", "95% interval"}};
  const auto add = [&](const char* label, const Interval& figure, const auto& text) {
    if (std::isnan(figure.value)) return;
    table.rows.push_back({label, text(figure.value)});
    if (figure.low < figure.high)
      table.rows.back().push_back(text(figure.low) + " to " + text(figure.high));
  };
  const auto whole = [](double count) { return fmt::format("{:.0f}", count); };
  const auto two_places = [](double value) { return fmt::format("{:.2f}", value); };
  const auto three_digits = [](double value) { return fmt::format("{:.3g}", value); };
  const auto percent = [](double share) { return fmt::format("{:.2f}%", 100 * share); };
  add("requests", figures.requests, whole);
  add("  refused", figures.refused, whole);
  add("latency, mean (ms)", figures.latency_mean_ms, two_places);
  add("  p50", figures.latency_p50_ms, two_places);
  add("  p90", figures.latency_p90_ms, two_places);
  add("  p99", figures.latency_p99_ms, two_places);
  add("  p99.9", figures.latency_p999_ms, two_places);
  add("  max", figures.latency_max_ms, two_places);
  add("answered", figures.answered_share, percent);
  add("  exactly", figures.exact_share, percent);
  add("mse", figures.mse, three_digits);
  add("agreement with exact f", figures.agreement, percent);
  add("  when approximate", figures.approximate_agreement, percent);
  add("accuracy", figures.accuracy, percent);
  add("calls of f a request", figures.work_per_input, two_places);
  add("workers busy", figures.utilisation, percent_text);
  add("hedge waits (ms)", figures.hedge_after_ms, two_places);
  add("money/answer, modelled", figures.modelled_money_per_answer, three_digits);
  add("joules/answer, modelled", figures.modelled_joules_per_answer, three_digits);
  return stream_heading(plan) + to_text(table);
}

Json stream_object(const StreamPlan& plan, const StreamFigures& figures,
                   std::span<const std::string> warnings) {
  Json json{{"config", config_json(plan.settings)},
            {"data", plan.group.workload.source.name},
            {"clock", name_of(plan.settings.clock)},
            {"load", plan.load()}};
  Json intervals = Json::object();
  for (const auto& entry : StreamFigures::entries()) {
    const auto [value, low, high] = figures.*entry.member;
    figure_in(json, entry.name) =
        entry.name.starts_with("latency_") ? Json(value) : number_json(value);
    if (!std::isnan(low)) intervals[std::string(entry.name)] = {{"low", low}, {"high", high}};
  }
  json["intervals"] = std::move(intervals);
  json["warnings"] = std::vector(warnings.begin(), warnings.end());
  return json;
}

std::string stream_json(const StreamPlan& plan, const StreamFigures& figures,
                        std::span<const std::string> warnings) {
  Json json = versioned(
      {{"interrupted", figures.requests.value < static_cast<double>(*plan.settings.requests)}});
  json.update(stream_object(plan, figures, warnings));
  return dump(json, 2);
}

void add_stream_columns(CsvRow& row, const StreamPlan& plan, const StreamFigures& figures) {
  row.add_settings(plan.settings);
  row.add("load", csv_number(plan.load()));
  for (const auto& entry : StreamFigures::entries()) {
    if (entry.member == &StreamFigures::requests) continue;  // it is a setting too
    row.add_interval(entry.name, figures.*entry.member);
  }
  row.add_provenance(stream_schema);
}

std::string request_record(const Answer& answer, const RequestScore& score) {
  return fmt::format(
      "{},{},{},{},{},{},{},{},{}\n", stream_schema, score.request,
      csv_number(to_ms(score.arrival)), csv_number(score.refused ? NAN : to_ms(answer.latency)),
      name_of(answer.status), score.refused ? "refused" : name_of(answer.stop_reason),
      csv_number(answer.service_time ? to_ms(*answer.service_time) : NAN),
      csv_number(score.squared_error), csv_number(score.agrees));
}

}  // namespace laggard
