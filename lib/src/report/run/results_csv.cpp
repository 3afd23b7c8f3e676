#include <fmt/format.h>

#include "core/units.hpp"
#include "report/csv_row.hpp"
#include "report/results_files.hpp"
#include "report/saved_results.hpp"

namespace laggard {
namespace {

void add_figures(CsvRow& row, const CellResult& cell, std::span<const Metric> metrics) {
  for (const Metric& metric : metrics) {
    const Interval& interval = cell[metric.name];
    row.add(metric.name, csv_number(interval.value));
    row.add(fmt::format("{}_low", metric.name), csv_number(interval.low));
    row.add(fmt::format("{}_high", metric.name), csv_number(interval.high));
  }
}

CsvRow make_row(const Results& results, std::size_t id, const Host& host) {
  const CellResult& cell = results.cells[id];
  CsvRow row;
  row.add("cell", std::to_string(id));
  row.add("name", csv_text(results.scenario.name));
  row.add("case", csv_text(case_name(cell.place)));
  row.add("series", csv_text(cell.series));
  row.add_settings(cell.settings);
  row.add("deadline_ms", csv_number(to_ms(cell.settings.deadline)));
  row.add("data", csv_text(cell.data));
  row.add("picked", csv_text(cell.picked));
  row.add("failed_rounds", std::to_string(failed_rounds(cell.rounds)));
  // Figures that are newer than version 0.1.0 go last, so that they move none of its columns.
  const std::size_t first_new = metric_index("work_per_input");
  add_figures(row, cell, all_metrics().first(first_new));
  row.add_provenance(results_schema, host);
  add_figures(row, cell, all_metrics().subspan(first_new));
  return row;
}

}  // namespace

std::string results_csv(const Results& results) {
  const Host host = this_host();
  std::string csv;
  for (std::size_t id = 0; id < results.cells.size(); ++id) {
    make_row(results, id, host).append_to(csv);
  }
  return csv;
}

}  // namespace laggard
