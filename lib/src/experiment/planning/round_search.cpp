#include "experiment/planning/round_search.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <utility>

#include "core/require.hpp"
#include "core/units.hpp"
#include "experiment/planning/family_search.hpp"
#include "experiment/run/warnings.hpp"

namespace laggard {
namespace {

/// A search tends to select lucky candidates, so it uses a wider safety margin than the
/// confirmation does. Each time a confirmation fails, the family is searched again with the next,
/// stricter effort.
constexpr auto efforts = std::to_array<SearchEffort>({{3.5, 0.5}, {5, 0.5}, {6, 2}, {8, 4}});

RunSettings uncoded(RunSettings settings, std::size_t workers) {
  settings.scheme = "uncoded";
  settings.workers = workers;
  settings.deadline = std::chrono::hours(24);
  return settings;
}

/// The worker counts that the faults, the trace and the memory limit allow. If there are none,
/// throws the InputError that says why.
std::vector<std::size_t> possible_workers(const RunSettings& base, const Goal& goal,
                                          PlanMaker& plans) {
  std::vector<std::size_t> counts;
  for (const std::size_t count : worker_counts(base.points, goal)) {
    try {
      counts.push_back(plans.make(uncoded(base, count)).settings.workers);
    } catch (const InputError&) {
      if (counts.empty() && count == goal.max_workers) throw;
    }
  }
  return counts;
}

class Search {
 public:
  Search(const RunSettings& base, const Goal& goal, PlanMaker& plans, Simulator& simulator,
         std::span<const Duration> reply_times)
      : goal_(goal), reply_times_(reply_times), candidates_(goal, base, plans, simulator) {}

  void search(const Family& family) {
    const std::vector<Candidate> steps = steps_of(family);
    const auto rival = best_.find(family.approach);
    const double bar = rival == best_.end() ? HUGE_VAL : rival->second.objective(goal_);
    for (const SearchEffort effort : efforts) {
      const auto leader =
          FamilySearch(candidates_, goal_, reply_times_, effort, bar).best_of(steps);
      if (!leader) return;
      if (const Candidate& again = candidates_.confirm(*leader); again.confirmed) {
        if (again.objective(goal_) < bar) best_.insert_or_assign(family.approach, again);
        return;
      }
    }
  }

  [[nodiscard]] RoundChoice conclude(RoundChoice choice) {
    for (const Approach approach : {Approach::uncoded, Approach::hedge, Approach::code}) {
      if (const auto best = best_.find(approach); best != best_.end()) {
        choice.leaders.push_back(best->second);
      } else if (const Candidate* near = nearest(approach)) {
        choice.leaders.push_back(candidates_.confirm(*near));
      }
    }
    std::ranges::stable_sort(choice.leaders, {}, [&](const Candidate& leader) {
      return std::pair(!leader.confirmed, leader.confirmed ? std::pair(0.0, leader.objective(goal_))
                                                           : distance(leader));
    });
    choice.frontier = candidates_.frontier();
    choice.tried += candidates_.all().size();
    return choice;
  }

 private:
  /// A sort key for how far a candidate is from the goal. Candidates that often give no answer come
  /// last.
  static std::pair<double, double> distance(const Candidate& candidate) {
    return {unreliability(candidate.rounds),
            std::max(candidate.quality.bound, candidate.budget.bound)};
  }

  [[nodiscard]] std::vector<Candidate> steps_of(const Family& family) const {
    std::vector<Candidate> steps;
    for (const RunSettings& step : family.steps) {
      try {
        steps.push_back({family.approach, step, candidates_.coding_time(step)});
      } catch (const InputError&) {
        // The scheme does not fit these sizes.
      }
    }
    return steps;
  }

  [[nodiscard]] const Candidate* nearest(Approach approach) const {
    std::vector<const Candidate*> tried = candidates_.all();
    std::erase_if(tried, [&](const Candidate* one) { return one->approach != approach; });
    if (tried.empty()) return nullptr;
    return std::ranges::min(tried, {}, [](const Candidate* one) { return distance(*one); });
  }

  Goal goal_;
  std::span<const Duration> reply_times_;
  Candidates candidates_;
  std::map<Approach, Candidate> best_;
};

std::vector<std::string> warnings_about(const RunPlan& plan, const Candidate& pick,
                                        Duration early_reply, std::size_t threads) {
  std::vector<std::string> warnings = plan_warnings(plan);
  const double tasks = metric("tasks_mean")(pick.rounds);
  const double busy_ms = to_ms(measure_f(plan)) * std::ceil(tasks / static_cast<double>(threads));
  if (busy_ms > to_ms(early_reply)) {
    warnings.push_back(fmt::format(
        "on this host f takes {:.2g} ms for a round's tasks, and a tenth of the replies are due "
        "within {:.2g} ms, so the wall clock may do worse than planned; try more threads",
        busy_ms, to_ms(early_reply)));
  }
  if (plan.settings.slow_share > 0) {
    warnings.emplace_back(
        "the plan averages over which workers are slow, and a run keeps the same ones, so some "
        "seeds may miss the goal; try a stricter target");
  }
  return warnings;
}

bool has_replies(const Candidate& candidate) {
  return failed_rounds(candidate.rounds) < candidate.rounds.size();
}

}  // namespace

bool concerns_round_search(const Setting& setting) {
  using S = RunSettings;
  return setting.has(Trait::data | Trait::stragglers | Trait::price | Trait::limit |
                     Trait::helper) ||
         setting.is<&S::points, &S::degree, &S::seed, &S::threads>();
}

RoundChoice search_rounds(RunSettings base, Goal goal, const Supervision& supervision) {
  check_count("points", base.points);
  check(goal, base.points, base.has_money());
  supervision.on_progress("planning", 0);
  goal.max_workers = goal.max_workers.value_or(std::min(10 * base.points, max_workers));
  PlanMaker plans;
  RoundChoice choice{base, goal};
  const std::vector<std::size_t> workers = possible_workers(base, goal, plans);
  const RunPlan probe = plans.make(uncoded(base, workers.back()));
  require(!goal.target_agreement || probe.workload.classifier,
          "{} is no classifier, so it has no agreement; give --target-mse", base.workload);
  base.degree = probe.settings.degree;
  base.known_nonlinear = probe.settings.known_nonlinear;
  measure_helpers(base, probe.workload);
  base.rounds = GoalChecker(goal, base.points).run_rounds();

  constexpr std::size_t probed_tasks = 4000;
  Simulator simulator(supervision);
  const std::vector<Duration> times = simulator.reply_times(probe, probed_tasks / base.points + 1);
  require(!times.empty(), "no reply ever comes under these delays and losses, so no plan can help");

  const auto search_for = [&](const Goal& aim) {
    Search search(base, aim, plans, simulator, times);
    const std::vector<Family> all = families(base, aim, workers, times);
    for (std::size_t i = 0; i < all.size(); ++i) {
      search.search(all[i]);
      supervision.on_progress("planning",
                              static_cast<double>(i + 1) / static_cast<double>(all.size() + 1));
    }
    return search.conclude(choice);
  };
  choice = search_for(goal);
  if (std::ranges::none_of(choice.leaders, has_replies)) {
    choice = {choice.base, goal, {}, {}, choice.tried, true};
    goal.target_p99.reset();
    choice = search_for(goal);
  }
  choice.warnings = warnings_about(plans.make(choice.pick().settings), choice.pick(),
                                   time_within(times, 0.1), supervision.threads);
  return choice;
}

}  // namespace laggard
