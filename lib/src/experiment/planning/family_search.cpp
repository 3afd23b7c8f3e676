#include "experiment/planning/family_search.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/units.hpp"

namespace laggard {
namespace {

/// A candidate must improve on the best by 1.5%. A smaller gain is mostly noise.
constexpr double worthwhile = 0.985;
/// The search abandons a family after this many consecutive steps that cost too much.
constexpr int patience = 3;

/// What timers and the scheduler may add to a round on a host that is not overloaded.
Duration timer_slack(Duration target_p99) {
  return std::max<Duration>(std::chrono::milliseconds(1), target_p99 / 100);
}

}  // namespace

FamilySearch::FamilySearch(Candidates& candidates, const Goal& goal,
                           std::span<const Duration> reply_times, SearchEffort effort, double bar)
    : candidates_(candidates),
      goal_(goal),
      reply_times_(reply_times),
      effort_(effort),
      bar_(worthwhile * bar) {}

std::optional<Candidate> FamilySearch::best_of(std::vector<Candidate> steps) {
  std::erase_if(steps, [&](const Candidate& step) { return deadlines_of(step).empty(); });
  const auto unaffordable = [&](const Candidate& step) { return does_too_much_work(step); };
  steps.erase(std::ranges::find_if(steps, unaffordable), steps.end());
  // More redundancy is faster, so when minimising latency, start with the most redundant steps.
  if (goal_.wants_speed()) std::ranges::reverse(steps);
  int strikes = 0;
  for (const Candidate& step : steps) {
    strikes = tune(step) || goal_.wants_speed() || !is_too_costly(step) ? 0 : strikes + 1;
    if (strikes == patience) break;
  }
  if (leader_ && !goal_.wants_speed()) {
    tune_workers(*leader_, steps);
    if (goal_.target_mse) tune_tolerance(*leader_);
  }
  return leader_;
}

bool FamilySearch::tune(Candidate step) {
  const double before = bar_;
  const std::vector<Duration> times = deadlines_of(step);
  step.settings.deadline = times.back();
  if (consider(step) != Advice::tighten) return false;

  bisect(times.size() - 1, [&](std::size_t i) {
    Candidate tighter = step;
    tighter.settings.deadline = times[i];
    return tighter;
  });
  const double replies =
      std::ranges::max(candidates_.estimate_cost(step).rounds, {}, &RoundScore::arrived).arrived;
  bisect(static_cast<std::size_t>(replies), [&](std::size_t i) {
    Candidate tighter = step;
    tighter.settings.wait_for = i + 1;
    return tighter;
  });
  return bar_ < before;
}

void FamilySearch::tune_workers(Candidate step, std::span<const Candidate> steps) {
  const std::size_t enough = step.settings.workers;
  const auto own =
      std::ranges::find(steps, enough, [](const Candidate& one) { return one.settings.workers; });
  if (own == steps.begin()) return;
  const std::size_t fewest = std::prev(own)->settings.workers + 1;
  step.settings.deadline = deadlines_of(step).back();
  step.settings.wait_for.reset();
  bisect(enough - fewest, [&](std::size_t i) {
    step.settings.workers = fewest + i;
    return step;
  });
}

void FamilySearch::tune_tolerance(Candidate step) {
  static constexpr std::array shares{3.0, 2.0, 1.5, 1.25, 1.0, 0.75, 0.5};
  step.settings.deadline = deadlines_of(step).back();
  step.settings.wait_for.reset();
  bisect(shares.size(), [&](std::size_t i) {
    step.settings.tolerance = parse_number(fmt::format("{:.3g}", shares[i] * *goal_.target_mse));
    return step;
  });
}

template <class Stop>
void FamilySearch::bisect(std::size_t count, const Stop& stop) {
  for (std::size_t low = 0, high = count; low < high;) {
    const std::size_t middle = (low + high) / 2;
    switch (consider(stop(middle))) {
      case Advice::tighten:
        high = middle;
        break;
      case Advice::loosen:
        low = middle + 1;
        break;
      case Advice::give_up:
        return;
    }
  }
}

FamilySearch::Advice FamilySearch::consider(const Candidate& candidate) {
  const Candidate& tried = candidates_.assess(candidate, effort_, bar_);
  if (tried.objective(goal_) > bar_ || !tried.budget.holds()) {
    const bool misses = tried.quality.clear && !tried.quality.holds();
    // If many rounds have no answer, the cost per answer is misleading, so allow more time.
    if (misses && unreliability(tried.rounds) > 0) return Advice::loosen;
    return misses ? Advice::give_up : Advice::tighten;
  }
  if (!tried.quality.holds()) return Advice::loosen;
  if (tried.objective(goal_) < bar_) {
    leader_ = tried;
    bar_ = worthwhile * tried.objective(goal_);
  }
  return Advice::tighten;
}

std::vector<Duration> FamilySearch::deadlines_of(const Candidate& step) const {
  const auto& [encode, decode] = step.coding;
  // Three times the slowest reply is long enough even for a backup task that had to queue.
  Duration last =
      encode + std::max<Duration>(3 * reply_times_.back(), std::chrono::milliseconds(1));
  if (goal_.target_p99) {
    last = std::min(last, *goal_.target_p99 - timer_slack(*goal_.target_p99) - decode);
  }
  std::vector<Duration> times = deadlines(encode + time_within(reply_times_, 0.01), last);
  std::erase_if(times, [&](Duration time) { return time <= step.coding.encode; });
  if (goal_.most_work() && step.approach == Approach::hedge) {
    // With these deadlines, the simulation would stop before the backups, as it allows for
    // encoding. A run on the virtual clock would start them, and could go over the budget.
    const Duration backups = parse_duration(step.settings.hedge_after);
    std::erase_if(times, [&](Duration time) {
      return time >= backups && time < backups + step.coding.encode;
    });
  }
  return times;
}

bool FamilySearch::does_too_much_work(Candidate step) {
  if (!goal_.most_work() || step.approach != Approach::code) return false;
  step.settings.deadline = deadlines_of(step).back();
  return candidates_.estimate_cost(step).budget.mean > 1;
}

bool FamilySearch::is_too_costly(Candidate step) {
  const double most = std::min(bar_, goal_.most_cost());
  if (std::isinf(most)) return false;
  const std::vector<Duration> times = deadlines_of(step);
  step.settings.deadline = *std::lower_bound(times.begin(), times.end() - 1,
                                             step.coding.encode + time_within(reply_times_, 0.5));
  return candidates_.estimate_cost(step).cost > most;
}

}  // namespace laggard
