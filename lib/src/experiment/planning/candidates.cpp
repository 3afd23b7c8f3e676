#include "experiment/planning/candidates.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/units.hpp"
#include "round/schemes.hpp"

namespace laggard {
namespace {

constexpr std::size_t fewest_rounds = 32;
/// The minimum number of simulated rounds for a candidate on the frontier.
constexpr std::size_t min_frontier_rounds = 128;
constexpr SearchEffort confirmation{.caution = 2.5, .length = 2};

std::string key_of(const Candidate& candidate) { return changed_settings(candidate.settings); }

Candidate& entry(std::map<std::string, Candidate>& table, const Candidate& candidate) {
  const Candidate untried{candidate.approach, candidate.settings, candidate.coding};
  return table.try_emplace(key_of(candidate), untried).first->second;
}

std::size_t most_rounds(const GoalChecker& checker, SearchEffort effort) {
  return static_cast<std::size_t>(effort.length * static_cast<double>(checker.run_rounds()));
}

}  // namespace

double Candidate::latency_ms(std::string_view name) const {
  return metric(name)(rounds) + to_ms(coding.total());
}

Candidates::Candidates(const Goal& goal, const RunSettings& base, PlanMaker& plans,
                       Simulator& simulator)
    : goal_(goal),
      checker_(goal, base.points),
      cost_(metric(cost_metric(base))),
      plans_(plans),
      simulator_(simulator) {}

CodingTime Candidates::coding_time(const RunSettings& step) const {
  const RunPlan plan = plans_.make(step);
  if (!goal_.coding_time) return measure_coding(plan);
  return {*goal_.coding_time / 2, *goal_.coding_time / 2};
}

const Candidate& Candidates::assess(const Candidate& candidate, SearchEffort effort, double bar) {
  Candidate& tried = entry(searched_, candidate);
  const std::size_t most = most_rounds(checker_, effort);
  for (std::size_t rounds = fewest_rounds;; rounds = std::min(2 * rounds, most)) {
    measure(tried, Simulator::Series::search, rounds, effort.caution);
    const auto misses = [](LimitUsage usage) { return usage.clear && !usage.holds(); };
    if (misses(tried.quality) || misses(tried.budget) || tried.objective(goal_) > bar) break;
    // A short simulation may contain none of the rare losses and so look conclusive. Require at
    // least a quarter of the maximum number of rounds.
    const bool meets = tried.quality.clear && tried.budget.clear && 4 * rounds >= most;
    if (meets || rounds == most) break;
  }
  return tried;
}

const Candidate& Candidates::estimate_cost(const Candidate& candidate) {
  Candidate& tried = entry(searched_, candidate);
  if (tried.rounds.empty()) {
    measure(tried, Simulator::Series::search, fewest_rounds, confirmation.caution);
  }
  return tried;
}

const Candidate& Candidates::confirm(const Candidate& candidate) {
  Candidate& tried = entry(rechecked_, candidate);
  const std::size_t most = most_rounds(checker_, confirmation);
  for (const std::size_t rounds : {most / 4, most / 2, most}) {
    measure(tried, Simulator::Series::confirmation, rounds, confirmation.caution);
    if (tried.quality.clear && !tried.quality.holds()) break;
  }
  tried.confirmed = tried.holds();
  return tried;
}

std::vector<Candidate> Candidates::frontier() {
  // A candidate may be on the frontier only because its few rounds were lucky. Simulate more rounds
  // until every candidate on the frontier has enough.
  for (bool settled = false; !settled;) {
    settled = true;
    for (const Candidate* candidate : pareto_optimal()) {
      if (candidate->rounds.size() >= min_frontier_rounds) continue;
      measure(entry(searched_, *candidate), Simulator::Series::search, 2 * candidate->rounds.size(),
              confirmation.caution);
      settled = false;
    }
  }
  std::vector<Candidate> found;
  for (const Candidate* candidate : pareto_optimal()) found.push_back(*candidate);
  return found;
}

std::vector<const Candidate*> Candidates::all() const {
  std::vector<const Candidate*> found;
  for (const auto& [key, candidate] : searched_) {
    const auto again = rechecked_.find(key);
    found.push_back(again != rechecked_.end() ? &again->second : &candidate);
  }
  return found;
}

void Candidates::measure(Candidate& candidate, Simulator::Series series, std::size_t rounds,
                         double caution) {
  RunSettings simulated = candidate.settings;
  simulated.deadline -= candidate.coding.encode;
  candidate.rounds =
      simulator_.extend(std::move(candidate.rounds), plans_.make(simulated), series, rounds);
  // A code with no reply to spare takes `f` on trust, and a plan must not build on that.
  if (!description_of(simulated).broken_assumption.empty()) {
    for (RoundScore& round : candidate.rounds) round.exact -= std::exchange(round.falsely_exact, 0);
  }

  Variation cost = variation_of(cost_, candidate.rounds);
  candidate.cost = std::isnan(cost.mean) ? HUGE_VAL : cost.mean;
  candidate.quality = checker_.quality(candidate.rounds, caution);
  if (const std::optional<double> most = goal_.most_work()) {
    const Variation work = variation_of(metric("work_per_input"), candidate.rounds);
    candidate.budget =
        checker_.usage(work, *most * work_rounding, candidate.rounds.size(), caution);
  } else if (goal_.budget) {
    // If the plan is run on the virtual clock, encoding takes no time and the workers run until the
    // full deadline. Scale the cost up so that the budget also holds in that case.
    cost.mean *= to_ms(candidate.settings.deadline) / to_ms(simulated.deadline);
    candidate.budget = checker_.usage(cost, goal_.most_cost(), candidate.rounds.size(), caution);
  }
}

std::vector<const Candidate*> Candidates::pareto_optimal() const {
  std::vector<const Candidate*> sorted = all();
  std::erase_if(sorted, [&](const Candidate* candidate) {
    const bool over_budget = goal_.wants_speed() && !candidate->budget.holds();
    return over_budget || unreliability(candidate->rounds) > 0;
  });
  std::ranges::stable_sort(sorted, {}, [&](const Candidate* candidate) {
    return std::tuple(candidate->approach, candidate->objective(goal_), candidate->quality.mean);
  });
  std::vector<const Candidate*> found;
  for (const Candidate* next : sorted) {
    // A candidate is added only if its loss is at least a fifth below that of the previous point,
    // and that point's loss is still above a tenth of what the goal allows.
    const auto is_gain = [&](double last) { return last > 0.1 && next->quality.mean < 0.8 * last; };
    if (!found.empty() && found.back()->approach == next->approach) {
      const Candidate& last = *found.back();
      if (!next->confirmed && !is_gain(last.quality.mean)) continue;
      const bool same_cost = next->objective(goal_) < 1.01 * last.objective(goal_);
      if (same_cost && !last.confirmed) found.pop_back();
    }
    found.push_back(next);
  }
  return found;
}

}  // namespace laggard
