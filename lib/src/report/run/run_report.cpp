#include "report/run/run_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "experiment/run/metrics.hpp"
#include "experiment/run/pilot.hpp"
#include "experiment/run/warnings.hpp"
#include "io/csv_writer.hpp"
#include "io/output_file.hpp"
#include "report/prose.hpp"

namespace laggard {
namespace {

std::string three_digits_text(double value) { return fmt::format("{:#.3g}", value); }
std::string ms_text(double ms) { return fmt::format("{:.2f}", ms); }
std::string count_text(double mean) { return fmt::format("{:.1f}", mean); }
std::string calls_text(double calls) { return fmt::format("{:.2f}", calls); }

struct Line {
  std::string_view label;
  std::string_view metric;
  std::string (*text)(double);
};

constexpr auto table_lines = std::to_array<Line>({
    {"latency, mean (ms)", "latency_mean_ms", ms_text},
    {"  p50", "latency_p50_ms", ms_text},
    {"  p90", "latency_p90_ms", ms_text},
    {"  p99", "latency_p99_ms", ms_text},
    {"  max", "latency_max_ms", ms_text},
    {"mse, mean", "mse", three_digits_text},
    {"  median", "mse_median", three_digits_text},
    {"  p99", "mse_p99", three_digits_text},
    {"  estimated", "estimated_mse", three_digits_text},
    {"agreement with exact f", "agreement", percent_text},
    {"  when approximate", "approximate_agreement", percent_text},
    {"accuracy", "accuracy", percent_text},
    {"  relative to exact f", "relative_accuracy", percent_text},
    {"inputs answered", "answered_share", percent_text},
    {"  exactly", "exact_share", percent_text},
    {"liars caught", "liars_caught_share", percent_text},
    {"wrongly accused a round", "wrongly_accused_mean", calls_text},
    {"replies a round", "arrived_mean", count_text},
    {"tasks a round", "tasks_mean", count_text},
    {"  worker time (ms)", "worker_ms_mean", count_text},
    {"  data", "bytes_mean", format_bytes},
    {"calls of f an input", "work_per_input", calls_text},
    {"money/answer, modelled", "modelled_money_per_answer", three_digits_text},
    {"joules/answer, modelled", "modelled_joules_per_answer", three_digits_text},
});

std::string scenario_text(const RunPlan& plan) {
  const RunSettings& settings = plan.settings;
  std::string text = fmt::format("{} on {}, by the {} clock\n{}, {}, delay {}", settings.workload,
                                 plan.workload.source.name, name_of(settings.clock),
                                 counted(settings.points, "point"),
                                 counted(settings.workers, "worker"), settings.delay);
  const RunSettings defaults;
  for (const auto& setting : RunSettings::table()) {
    const bool notable = setting.has(Trait::stragglers | Trait::named_workers | Trait::lies |
                                     Trait::stop_rule | Trait::overlap) &&
                         !setting.has(Trait::delay);
    const bool is_a_schemes_own = settings.worst && setting.is<&RunSettings::lost_workers>();
    const SettingValue value = setting.get(settings);
    if (setting.is<&RunSettings::deadline, &RunSettings::seed>() ||
        (notable && value != setting.get(defaults) && !is_a_schemes_own)) {
      text += fmt::format(", {} {}", setting.name, to_text(value));
    }
  }
  return text + "\n\n";
}

}  // namespace

std::string runs_table(std::span<const Run> runs) {
  std::string table = scenario_text(runs.front().plan());
  const auto add_line = [&](std::string_view label, const auto& cell) {
    table += fmt::format("{:<23}", label);
    for (const Run& run : runs) table += fmt::format(" {:>10}", cell(run));
    table += '\n';
  };

  add_line("", [](const Run& run) { return run.plan().asked().scheme; });
  add_line("rounds", [](const Run& run) { return run.scores().size(); });
  add_line("  with no answer", [](const Run& run) { return failed_rounds(run.scores()); });
  for (const Line& line : table_lines) {
    const auto value = [&](const Run& run) { return metric(line.metric)(run.scores()); };
    if (std::ranges::all_of(runs, [&](const Run& run) { return std::isnan(value(run)); })) continue;
    add_line(line.label,
             [&](const Run& run) { return std::isnan(value(run)) ? "-" : line.text(value(run)); });
  }
  for (const Run& run : runs) {
    if (run.plan().pick) table += '\n' + explain(*run.plan().pick);
  }
  return table;
}

void write_records(OutputFile& file, std::span<const RoundScore> rounds, Clock clock) {
  constexpr int records_schema = 1;
  const std::array figures{metric("work_per_input"), metric("approximate_agreement")};
  std::string line = "schema,round,clock,stop_reason";
  for (const Field<RoundScore>& field : score_fields()) line += fmt::format(",{}", field.name);
  for (const Metric& figure : figures) line += fmt::format(",{}", figure.name);
  file.write(line + '\n');
  for (const RoundScore& round : rounds) {
    line = fmt::format("{},{},{},{}", records_schema, round.round, name_of(clock),
                       name_of(round.stop_reason));
    for (const Field<RoundScore>& field : score_fields())
      line += ',' + csv_number(round.*field.member);
    for (const Metric& figure : figures) line += ',' + csv_number(figure({&round, 1}));
    file.write(line + '\n');
  }
}

std::vector<std::string> warnings_of(const Run& run) {
  std::vector<std::string> warnings = plan_warnings(run.plan());
  std::ranges::move(run_warnings(run.plan(), run.scores()), std::back_inserter(warnings));
  return warnings;
}

}  // namespace laggard
