#include "core/units.hpp"
#include "report/csv_row.hpp"
#include "report/results_files.hpp"
#include "report/saved_results.hpp"

namespace laggard {

std::string results_csv(const Results& results) {
  // Figures that are newer than version 0.1.0 go last, so that they move none of its columns.
  const std::span old_metrics = all_metrics().first(metric_index("work_per_input"));
  const std::span new_metrics = all_metrics().subspan(old_metrics.size());
  return CsvRow::file_of(results.cells, [&](CsvRow& row, const CellResult& cell) {
    row.add_cell(results.scenario.name, case_name(cell.place), cell.series);
    row.add_settings(cell.settings);
    row.add("deadline_ms", csv_number(to_ms(cell.settings.deadline)));
    row.add("data", csv_text(cell.data));
    row.add("picked", csv_text(cell.picked));
    row.add("failed_rounds", std::to_string(failed_rounds(cell.rounds)));
    for (const Metric& metric : old_metrics) row.add_interval(metric.name, cell[metric.name]);
    row.add_provenance(results_schema);
    for (const Metric& metric : new_metrics) row.add_interval(metric.name, cell[metric.name]);
  });
}

}  // namespace laggard
