#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "experiment/planning/coding_time.hpp"
#include "experiment/planning/families.hpp"
#include "experiment/planning/simulator.hpp"
#include "experiment/planning/verdict.hpp"

namespace laggard {

/// The metric that a candidate's cost is.
[[nodiscard]] inline const char* cost_metric(const Prices& prices) {
  return prices.has_money() ? "modelled_money_per_answer" : "worker_ms_mean";
}

/// A configuration, and how it did on the virtual clock.
struct Candidate {
  Approach approach = Approach::code;
  /// Ready to run. Its rounds were simulated with the encoding time taken off the deadline.
  RunSettings settings;
  CodingTime coding;

  std::vector<RoundScore> rounds;
  /// Worker time a round in milliseconds, or with prices money an answer.
  double cost = 0;
  Strain quality;
  Strain budget;
  /// Whether it met the goal on seeds that took no part in choosing it.
  bool confirmed = false;

  [[nodiscard]] bool holds() const { return quality.holds() && budget.holds(); }
  /// Whether it holds on average, if not with a margin.
  [[nodiscard]] bool is_close() const { return quality.mean <= 1 && budget.mean <= 1; }
  /// A metric of the latency, with the coding time.
  [[nodiscard]] double latency_ms(std::string_view name) const;
  /// What the search minimises.
  [[nodiscard]] double objective(const Goal& goal) const {
    return goal.wants_speed() ? latency_ms("latency_p99_ms") : cost;
  }
};

/// How hard a search looks at a candidate.
struct Scrutiny {
  /// The margin, in standard errors.
  double caution;
  /// The most rounds, over those of the run that is planned.
  double length;
};

/// Every candidate that has been tried. No round is simulated twice.
class Candidates {
 public:
  Candidates(const Goal& goal, const RunSettings& base, PlanFactory make, Simulator& simulator);

  /// Throws InputError if the scheme does not fit its sizes.
  [[nodiscard]] CodingTime coding_time(const RunSettings& step) const;

  /// Simulates ever more rounds, until it is clear that the candidate meets the goal, that it
  /// misses it, or that its objective is over `bar`.
  const Candidate& assess(const Candidate& candidate, Scrutiny scrutiny, double bar);
  /// A few rounds, which tell the cost and little else.
  const Candidate& glance(const Candidate& candidate);
  /// The same candidate on fresh seeds.
  const Candidate& confirm(const Candidate& candidate);

  /// For each approach, those that no other beats in both objective and quality, by objective.
  [[nodiscard]] std::vector<Candidate> frontier();
  /// With the figures of its confirmation, for each that had one.
  [[nodiscard]] std::vector<const Candidate*> all() const;

 private:
  using Table = std::map<std::string, Candidate>;

  void measure(Candidate& candidate, Simulator::Series series, std::size_t rounds, double caution);
  [[nodiscard]] std::vector<const Candidate*> unbeaten() const;

  Goal goal_;
  Judge judge_;
  Metric cost_;
  PlanFactory make_;
  Simulator& simulator_;
  Table searched_;
  Table rechecked_;
};

}  // namespace laggard
