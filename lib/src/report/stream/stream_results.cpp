#include "report/stream/stream_report.hpp"
#include "report/stream/stream_study.hpp"
#include "report/study_json.hpp"

namespace laggard {

std::string results_json(const StreamResults& results) {
  Json data{{"scenario", results.scenario.text}};
  for (const StreamResults::Cell& cell : results.cells) {
    Json json{
        {"id", data["cells"].size()}, {"series", cell.series}, {"place", describe(cell.place)}};
    json.update(stream_object(cell.plan, cell.figures, cell.warnings));
    data["cells"].push_back(std::move(json));
  }
  return study_json("stream", stream_study(results), std::move(data));
}

std::string results_csv(const StreamResults& results) {
  return CsvRow::file_of(results.cells, [&](CsvRow& row, const StreamResults::Cell& cell) {
    row.add_cell(results.scenario.name, case_name(cell.place), cell.series);
    add_stream_columns(row, cell.plan, cell.figures);
  });
}

}  // namespace laggard
