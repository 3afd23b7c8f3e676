#include <array>
#include <utility>

#include "core/units.hpp"
#include "report/csv_row.hpp"
#include "report/planning/round_plan.hpp"
#include "report/study_json.hpp"

namespace laggard {
namespace {

constexpr int schema = 1;

/// These follow all the columns that version 0.1.0 wrote.
constexpr std::array newer_figures{"work_per_input", "approximate_agreement"};

std::vector<std::pair<std::string, double>> figures_of(const Candidate& one) {
  std::vector<std::pair<std::string, double>> figures{
      {"simulated_rounds", static_cast<double>(one.rounds.size())},
      {"failed_rounds", static_cast<double>(failed_rounds(one.rounds))},
      {"cost", one.cost},
      {"encode_ms", to_ms(one.coding.encode)},
      {"decode_ms", to_ms(one.coding.decode)}};
  for (const char* name : {"mse", "agreement", "answered_share", "exact_share", "tasks_mean",
                           "worker_ms_mean", "modelled_joules_per_answer"}) {
    figures.emplace_back(name, metric(name)(one.rounds));
  }
  for (const char* name : {"latency_mean_ms", "latency_p50_ms", "latency_p99_ms"}) {
    figures.emplace_back(name, one.latency_ms(name));
  }
  return figures;
}

Json candidate_json(const RoundChoice& choice, const Candidate& one) {
  Json json{{"approach", name_of(one.approach)},
            {"scheme", one.settings.scheme},
            {"workers", one.settings.workers},
            {"confirmed", choice.meets(one)},
            {"args", run_flags(one)}};
  for (const auto& [name, value] : figures_of(one)) json[name] = number_json(value);
  for (const char* name : newer_figures) json[name] = number_json(metric(name)(one.rounds));
  return json;
}

Json choice_json(const RoundChoice& choice) {
  Json config = config_json(choice.base, concerns_round_search);
  config.update(config_json(choice.goal));
  const Json pick = candidate_json(choice, choice.pick());
  Json json{{"config", config},
            {"objective", choice.by_speed() ? "latency_p99_ms" : "cost"},
            {"cost_is", cost_metric(choice.base)},
            {"tried", choice.tried},
            {"met", choice.met()},
            {"best", choice.met() ? pick : Json()},
            {"nearest", choice.met() ? Json() : pick},
            {"best_uncoded", nullptr},
            {"best_hedge", nullptr},
            {"best_code", nullptr},
            {"frontier", Json::array()},
            {"warnings", choice.warnings}};
  for (const Candidate& leader : choice.leaders) {
    json["best_" + std::string(name_of(leader.approach))] = candidate_json(choice, leader);
  }
  for (const Candidate& point : choice.frontier) {
    json["frontier"].push_back(candidate_json(choice, point));
  }
  return json;
}

}  // namespace

std::string round_plan_json(const RoundChoice& choice) {
  return dump(versioned(choice_json(choice)), 2);
}

std::string results_json(const RoundChoice& choice) {
  return study_json("plan-round", round_plan_study(choice), choice_json(choice));
}

std::string results_csv(const RoundChoice& choice) {
  return CsvRow::file_of(choice.frontier.empty() ? choice.leaders : choice.frontier,
                         [&](CsvRow& row, const Candidate& point) {
                           row.add("approach", std::string(name_of(point.approach)));
                           row.add("confirmed", choice.meets(point) ? "true" : "false");
                           row.add_settings(point.settings);
                           for (const auto& [name, value] : figures_of(point))
                             row.add(name, csv_number(value));
                           row.add_provenance(schema);
                           for (const char* name : newer_figures)
                             row.add(name, csv_number(metric(name)(point.rounds)));
                         });
}

}  // namespace laggard
