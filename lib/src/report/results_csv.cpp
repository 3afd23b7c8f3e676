#include <fmt/format.h>

#include "core/units.hpp"
#include "io/csv_writer.hpp"
#include "report/host.hpp"
#include "report/results_files.hpp"

namespace laggard {
namespace {

/// A cell's row, and the header that goes with it.
struct Row {
  void add(std::string_view name, const std::string& cell) {
    header += (header.empty() ? "" : ",") + std::string(name);
    cells += (cells.empty() ? "" : ",") + cell;
  }

  std::string header;
  std::string cells;
};

Row make_row(const Results& results, std::size_t id, const Host& host) {
  const CellResult& cell = results.cells[id];
  const bool has_case = !cell.place.empty() && cell.place.front().axis == "case";
  Row row;
  row.add("cell", std::to_string(id));
  row.add("name", csv_text(results.scenario.name));
  row.add("case", has_case ? csv_text(cell.place.front().text) : "");
  row.add("series", csv_text(cell.series));
  for (const Setting& setting : all_settings()) {
    if (!setting.bears_on_figures()) continue;
    const bool ignored = ignores(cell.settings.scheme, setting.name);
    const SettingValue value = ignored ? SettingValue() : setting.get(cell.settings);
    const bool is_text = std::holds_alternative<std::string>(value);
    row.add(setting.key(), is_text ? csv_text(to_text(value)) : to_text(value));
  }
  row.add("deadline_ms", csv_number(to_ms(cell.settings.deadline)));
  row.add("data", csv_text(cell.data));
  row.add("picked", csv_text(cell.picked));
  row.add("failed_rounds", std::to_string(failed_rounds(cell.rounds)));
  for (const Metric& metric : all_metrics()) {
    const Interval& interval = cell[metric.name];
    row.add(metric.name, csv_number(interval.value));
    row.add(fmt::format("{}_low", metric.name), csv_number(interval.low));
    row.add(fmt::format("{}_high", metric.name), csv_number(interval.high));
  }
  row.add("schema", std::to_string(results_schema));
  row.add("version", LAGGARD_VERSION);
  row.add("host", csv_text(fmt::format("{}; {} cores; {}", host.cpu, host.cores, host.system)));
  return row;
}

}  // namespace

std::string results_csv(const Results& results) {
  const Host host = this_host();
  std::string csv;
  for (std::size_t id = 0; id < results.cells.size(); ++id) {
    const Row row = make_row(results, id, host);
    if (id == 0) csv = row.header + '\n';
    csv += row.cells + '\n';
  }
  return csv;
}

}  // namespace laggard
