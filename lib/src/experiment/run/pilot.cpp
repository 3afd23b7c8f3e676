#include "experiment/run/pilot.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "experiment/run/memo.hpp"
#include "experiment/run/metrics.hpp"
#include "experiment/run/run.hpp"
#include "experiment/run/worst_stragglers.hpp"

namespace laggard {
namespace {

/// The schemes and options to try. In a tie, the earlier one wins.
std::vector<RunSettings> candidates(const RunSettings& asked) {
  SchemeOptions base{
      .points = asked.points, .workers = asked.workers, .known_nonlinear = asked.known_nonlinear};
  for (const auto& option : SchemeOptions::table()) {
    if (description_of(asked).takes(option.id)) option.set(base, to_text(option.get(asked)));
  }
  SchemeSearch search = asked.scheme_search();
  search.is_pilot = true;
  std::vector<RunSettings> all;
  for (SchemeOptions& variant : variants_to_try(base, search)) {
    static_cast<SchemeOptions&>(all.emplace_back(asked)) = std::move(variant);
  }
  return all;
}

/// Enough rounds to take about a quarter of a second for each scheme, if `f` costs as much for each
/// input value as LeNet-5 does.
std::size_t pilot_rounds(const RunPlan& plan) {
  const std::size_t work = plan.settings.workers * (plan.workload.source.width + 50);
  return std::clamp<std::size_t>(10'000'000 / work, 20, 1000);
}

/// The flags of a candidate.
std::string flags_of(const RunSettings& settings) {
  std::string flags = settings.scheme;
  for (const std::string& word : changed_flags(settings, having(Trait::scheme_option)))
    flags += ' ' + word;
  return flags;
}

RunPlan pick_scheme(const RunPlan& plan, std::size_t threads, const std::stop_token& stop_token) {
  const auto started = std::chrono::steady_clock::now();

  // The candidates meet the same inputs, so they share what a user's model returns for those. The
  // memo first sees the run's own inputs, by which it tells whether the model is random.
  const bool is_own = plan.workload.f.is_users();
  Memo memo(std::min(100e6, static_cast<double>(plan.settings.max_memory) / 8));
  if (is_own) static_cast<void>(memo.applied_to(plan));
  Workload workload = plan.workload;
  workload.source = plan.workload.source.others(plan.inputs_before(plan.all_rounds()));
  Pick pick{.asked = plan.settings, .rounds = pilot_rounds(plan), .data = workload.source.name};
  std::vector<RunSettings> possible;
  std::vector<RunPlan> pilots;
  for (const RunSettings& candidate : candidates(plan.settings)) {
    RunSettings settings = candidate;
    settings.clock = Clock::virtual_time;
    settings.seed = pilot_seed(settings.seed);
    settings.rounds = pick.rounds;
    settings.worst = false;
    try {
      pilots.push_back(make_plan(settings, workload, plan.delay, plan.trace));
      if (is_own) pilots.back() = memo.applied_to(std::move(pilots.back()));
      possible.push_back(candidate);
    } catch (const InputError&) {
      // Skip a scheme that does not fit these sizes, such as replication with fewer workers than
      // inputs.
    }
  }
  require(!pilots.empty(), "auto finds no scheme for {} and {} in this much memory",
          counted(plan.settings.points, "point"), counted(plan.settings.workers, "worker"));

  pick.entries.resize(pilots.size());
  for_each_in_order(pilots.size(), threads, [&](std::size_t i) {
    const auto scores = run_to_end(pilots[i], {.stop_token = stop_token, .single_threaded = true});
    pick.entries[i] = {flags_of(possible[i]), metric("mse")(scores),
                       metric("answered_share")(scores), total(scores, &RoundScore::tasks_started)};
  });

  // Errors under the tolerance, or near rounding, count as ties. A scheme cannot win by leaving
  // inputs unanswered.
  const double good_enough = plan.settings.tolerance.value_or(0) + 1e-14;
  const double most_answered = std::ranges::max(pick.entries, {}, &Pick::Entry::answered).answered;
  const auto loss = [&](const Pick::Entry& entry) {
    const bool in_the_running = entry.answered >= most_answered - 0.01 && !std::isnan(entry.mse);
    return in_the_running ? std::max(entry.mse, good_enough) : HUGE_VAL;
  };
  pick.best = std::ranges::min_element(pick.entries, {}, loss) - pick.entries.begin();
  pick.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();

  RunPlan picked = make_plan(possible[pick.best], plan.workload, plan.delay, plan.trace);
  picked.pick = std::move(pick);
  return picked;
}

}  // namespace

bool needs_settling(const RunSettings& settings) {
  return description_of(settings).needs_pilot || settings.worst;
}

RunPlan settle_scheme(RunPlan plan, std::size_t threads, const std::stop_token& stop_token) {
  if (description_of(plan.settings).needs_pilot) plan = pick_scheme(plan, threads, stop_token);
  if (plan.settings.worst) plan.settings.lost_workers = worst_stragglers(plan, stop_token);
  return plan;
}

std::string explain(const Pick& pick) {
  std::string text = fmt::format(
      "auto picked {} for the lowest error; errors below the tolerance count as ties.\n"
      "It ran a pilot of {} rounds on {}:\n",
      pick.picked(), pick.rounds, pick.data);
  for (const Pick::Entry& entry : pick.entries)
    text += fmt::format("  mse {:<9.3g} answered {:5.1f}%  {}\n", entry.mse, 100 * entry.answered,
                        entry.flags);
  return text +
         fmt::format("The pilot took {:.0f} tasks and {:.1f} s, which the figures leave out.\n",
                     pick.tasks(), pick.seconds);
}

}  // namespace laggard
