#include "experiment/train/train_summary.hpp"
#include "report/csv_row.hpp"
#include "report/saved_results.hpp"
#include "report/study_json.hpp"
#include "report/train/train_object.hpp"
#include "report/train/train_study.hpp"

namespace laggard {

std::string results_json(const TrainResults& results) {
  Json data{{"scenario", results.scenario.text}};
  for (const TrainResults::Cell& cell : results.cells) {
    Json json{{"id", data["cells"].size()}, {"series", cell.series}, {"place", cell.place}};
    json.update(train_object({cell.plan, cell.iterations, cell.warnings}));
    data["cells"].push_back(std::move(json));
  }
  for (const auto& entry : results.times.value_or(IterationTimes()).table) {
    data["expected_time"].push_back({LAGGARD_VALUES(entry, d, s, m, expected_ms)});
  }
  for (const auto& [size, stable, vandermonde] : results.stability) {
    data["decoding_error"].push_back({{"n", size.workers},
                                      {"s", size.tolerate},
                                      {"m", size.split},
                                      {"stable", stable},
                                      {"vandermonde", vandermonde}});
  }
  return study_json("train", train_study(results), std::move(data));
}

std::string results_csv(const TrainResults& results) {
  return CsvRow::file_of(results.cells, [&](CsvRow& row, const TrainResults::Cell& cell) {
    const TrainSettings& settings = cell.plan.settings;
    row.add_cell(results.scenario.name, cell.case_name, cell.series);
    row.add_settings(settings);
    row.add("data", csv_text(cell.plan.model.data));
    const TrainSummary summary = summarize(cell.iterations, settings);
    for (const auto& field : TrainSummary::fields()) {
      const bool is_also_a_setting = field.member == &TrainSummary::iterations;
      row.add(is_also_a_setting ? "iterations_done" : field.name,
              csv_number(summary.*field.member));
    }
    row.add_provenance(results_schema);
  });
}

}  // namespace laggard
