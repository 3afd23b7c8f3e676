#include "experiment/run/breakdown.hpp"
#include "experiment/run/metrics.hpp"
#include "report/json.hpp"
#include "report/run/run_report.hpp"

namespace laggard {
namespace {

Json pick_json(const Pick& pick) {
  Json json{{"picked", pick.picked()},
            {"pilot",
             {{"rounds", pick.rounds},
              {"data", pick.data},
              {"tasks", pick.tasks()},
              {"seconds", pick.seconds}}}};
  for (const Pick::Entry& entry : pick.entries) json["pilot"]["mse"][entry.flags] = entry.mse;
  return json;
}

Json run_object(const Run& run) {
  const auto& rounds = run.scores();
  Json json = versioned({{"config", config_json(run.plan().asked())},
                         {"data", run.plan().workload.source.name},
                         {"clock", name_of(run.plan().settings.clock)},
                         {"interrupted", rounds.size() < run.plan().rounds()},
                         {"rounds", rounds.size()},
                         {"failed_rounds", failed_rounds(rounds)}});
  for (const Metric& metric : all_metrics()) figure_in(json, metric.name) = metric(rounds);
  json["breakdown_ms"] = fields_json(breakdown_of(rounds));
  if (run.plan().pick) json["auto"] = pick_json(*run.plan().pick);
  json["warnings"] = warnings_of(run);
  return json;
}

}  // namespace

std::string run_json(const Run& run) { return dump(run_object(run), 2); }

std::string runs_json(std::span<const Run> runs) {
  Json json = versioned({{"config", config_json(runs.front().plan().asked())}});
  json["config"].erase("scheme");
  for (const Run& run : runs) {
    json["config"]["schemes"].push_back(run.plan().asked().scheme);
    json["runs"].push_back(run_object(run));
  }
  return dump(json, 2);
}

}  // namespace laggard
