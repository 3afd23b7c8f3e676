#include "experiment/metrics.hpp"
#include "report/json.hpp"
#include "report/run_report.hpp"

namespace laggard {
namespace {

constexpr int schema = 1;

Json run_object(const Run& run) {
  const auto& rounds = run.scores();
  Json json{{"schema", schema},
            {"version", LAGGARD_VERSION},
            {"config", config_json(run.plan().settings)},
            {"data", run.plan().workload.source.name},
            {"clock", name_of(run.plan().settings.clock)},
            {"interrupted", rounds.size() < run.plan().rounds()},
            {"rounds", rounds.size()},
            {"failed_rounds", failed_rounds(rounds)}};
  for (const Metric& metric : all_metrics()) {
    std::string_view name = metric.name;
    if (metric.field == &RoundScore::latency_ms) {  // latency_p50_ms is latency_ms.p50
      name = name.substr(name.find('_') + 1);
      json["latency_ms"][std::string(name.substr(0, name.find('_')))] = metric(rounds);
    } else {
      json[std::string(name)] = metric(rounds);
    }
  }
  json["warnings"] = warnings_of(run);
  return json;
}

}  // namespace

std::string run_json(const Run& run) { return dump(run_object(run), 2); }

std::string runs_json(std::span<const Run> runs) {
  Json json{{"schema", schema}, {"config", config_json(runs.front().plan().settings)}};
  json["config"].erase("scheme");
  for (const Run& run : runs) {
    json["config"]["schemes"].push_back(run.plan().settings.scheme);
    json["runs"].push_back(run_object(run));
  }
  return dump(json, 2);
}

}  // namespace laggard
