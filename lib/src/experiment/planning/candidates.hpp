#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "experiment/planning/coding_time.hpp"
#include "experiment/planning/families.hpp"
#include "experiment/planning/simulator.hpp"
#include "experiment/planning/verdict.hpp"
#include "experiment/run/plan_maker.hpp"

namespace laggard {

/// The name of the metric that measures a candidate's cost.
[[nodiscard]] inline const char* cost_metric(const Prices& prices) {
  return prices.has_money() ? "modelled_money_per_answer" : "worker_ms_mean";
}

/// A configuration and its simulated results on the virtual clock.
struct Candidate {
  Approach approach = Approach::code;
  /// Settings that can be run as they are. The simulation subtracted the encoding time from their
  /// deadline.
  RunSettings settings;
  CodingTime coding;

  std::vector<RoundScore> rounds;
  /// Worker time per round in milliseconds or, if prices are set, money per answer.
  double cost = 0;
  LimitUsage quality;
  LimitUsage budget;
  /// Whether the candidate also met the goal on new seeds, which the search did not use.
  bool confirmed = false;

  [[nodiscard]] bool holds() const { return quality.holds() && budget.holds(); }
  /// Whether the candidate meets the goal on average, ignoring the safety margin.
  [[nodiscard]] bool is_close() const { return quality.mean <= 1 && budget.mean <= 1; }
  /// The named latency metric, plus the time for encoding and decoding.
  [[nodiscard]] double latency_ms(std::string_view name) const;
  /// What the search minimises.
  [[nodiscard]] double objective(const Goal& goal) const {
    return goal.wants_speed() ? latency_ms("latency_p99_ms") : cost;
  }
};

/// How thoroughly a search tests a candidate.
struct SearchEffort {
  /// The margin, in standard errors.
  double caution;
  /// The maximum number of rounds to simulate, as a multiple of GoalChecker::run_rounds().
  double length;
};

/// Every candidate that has been tried. No round is simulated twice.
class Candidates {
 public:
  Candidates(const Goal& goal, const RunSettings& base, PlanMaker& plans, Simulator& simulator);

  /// Throws InputError if the scheme does not fit its sizes.
  [[nodiscard]] CodingTime coding_time(const RunSettings& step) const;

  /// Doubles the number of simulated rounds until the candidate clearly meets the goal, clearly
  /// misses it, or has an objective above `bar`, or until the limit in `effort` is reached.
  const Candidate& assess(const Candidate& candidate, SearchEffort effort, double bar);
  /// Simulates only a few rounds: enough to estimate the cost, but not the quality.
  const Candidate& estimate_cost(const Candidate& candidate);
  /// Simulates the candidate again on new seeds, and sets `confirmed`.
  const Candidate& confirm(const Candidate& candidate);

  /// The Pareto frontier of each approach, sorted by objective: the candidates that no other
  /// candidate of that approach beats in both objective and quality.
  [[nodiscard]] std::vector<Candidate> frontier();
  /// Every candidate tried. Those that went through confirm() have the results from that run.
  [[nodiscard]] std::vector<const Candidate*> all() const;

 private:
  using Table = std::map<std::string, Candidate>;

  void measure(Candidate& candidate, Simulator::Series series, std::size_t rounds, double caution);
  [[nodiscard]] std::vector<const Candidate*> pareto_optimal() const;

  Goal goal_;
  GoalChecker checker_;
  Metric cost_;
  PlanMaker& plans_;
  Simulator& simulator_;
  Table searched_;
  Table rechecked_;
};

}  // namespace laggard
