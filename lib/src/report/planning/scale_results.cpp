#include "report/csv_row.hpp"
#include "report/planning/scale_report.hpp"
#include "report/saved_results.hpp"
#include "report/study_json.hpp"

namespace laggard {
namespace {

Json measurement_json(const Measurement& m) {
  return {{"threads", *m.settings.threads},       {"workers", m.settings.workers},
          {"points", m.settings.points},          {"grain", m.settings.grain},
          {"latency_ms", m.latency_ms},           {"latency_low_ms", m.latency_low_ms},
          {"latency_high_ms", m.latency_high_ms}, {"latency_mean_ms", m.latency_mean_ms},
          {"utilisation", m.utilisation},         {"breakdown_ms", fields_json(m.breakdown)}};
}

Json scaling_json(const Scaling& scaling) {
  const auto or_null = [](std::optional<double> value) { return value.value_or(NAN); };
  Json json{{"axis", scaling.axis}, {"weak", scaling.weak}, {"fitted_up_to", scaling.fitted_up_to}};
  json["fit"] = scaling.weak ? Json{{"serial_share", or_null(scaling.serial_share)}}
                             : Json{{"contention", or_null(scaling.fit.contention)},
                                    {"coherence", or_null(scaling.fit.coherence)}};
  for (const Scaling::Point& point : scaling.points) {
    Json row = measurement_json(point.measurement);
    row.update({LAGGARD_VALUES(point, speedup, efficiency, serial_share)});
    json["measurements"].push_back(std::move(row));
  }
  return json;
}

}  // namespace

std::string results_json(const ScaleResults& results) {
  Json data{{"config", config_json(results.base)},
            {"data", results.data},
            {"clock", name_of(results.base.clock)},
            {"cores", results.cores},
            {"best_grain", results.best_grain().settings.grain},
            {"adaptive", measurement_json(results.adaptive)},
            {"scalings", Json::array()}};
  data["config"].update(config_json(results.settings));
  for (const Measurement& grain : results.grains) data["grains"].push_back(measurement_json(grain));
  for (const Scaling& scaling : results.scalings) data["scalings"].push_back(scaling_json(scaling));
  return study_json("scale", scale_study(results), std::move(data));
}

std::string results_csv(const ScaleResults& results) {
  std::vector<std::pair<std::string, Scaling::Point>> rows;
  for (const Measurement& grain : results.grains)
    rows.emplace_back("grain", Scaling::Point{0, grain, NAN, NAN});
  rows.emplace_back("adaptive", Scaling::Point{0, results.adaptive, NAN, NAN});
  for (const Scaling& scaling : results.scalings) {
    for (const Scaling::Point& point : scaling.points) {
      rows.emplace_back((scaling.weak ? "weak " : "strong ") + std::string(scaling.axis), point);
    }
  }
  return CsvRow::file_of(rows, [](CsvRow& row, const auto& named) {
    const auto& [series, point] = named;
    const Measurement& m = point.measurement;
    row.add("series", series);
    row.add_settings(m.settings, false);
    row.add("latency_ms", csv_number(m.latency_ms));
    row.add("latency_mean_ms", csv_number(m.latency_mean_ms));
    for (const auto& part : Breakdown::fields()) {
      row.add(part.name + std::string("_ms"), csv_number(m.breakdown.*part.member));
    }
    row.add("utilisation", csv_number(m.utilisation));
    row.add("speedup", csv_number(point.speedup));
    row.add("efficiency", csv_number(point.efficiency));
    row.add("serial_share", csv_number(point.serial_share));
    row.add_provenance(results_schema);
  });
}

}  // namespace laggard
