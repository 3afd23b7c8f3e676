#include "experiment/sweep/trials.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "experiment/run/outputs.hpp"
#include "experiment/run/run.hpp"
#include "experiment/sweep/old_scores.hpp"
#include "experiment/sweep/reuse.hpp"

namespace laggard {
namespace {

struct TrialGroup {
  std::vector<const Trial*> trials;
  Scores scores;

  [[nodiscard]] const RunPlan& plan() const { return trials.front()->plan; }
  [[nodiscard]] bool on_wall() const { return plan().settings.clock == Clock::wall; }

  /// A guess at the microseconds that one round of every trial takes.
  [[nodiscard]] double turn_cost() const {
    const auto runs = static_cast<double>(trials.size());
    if (on_wall()) return 1e4 * runs;
    const auto tasks = static_cast<double>(plan().scheme.code().workers());
    const auto width = static_cast<double>(plan().workload.source.width);
    return tasks * width / 40 + runs * (10 + tasks * (0.5 + width / 2000));
  }
};

std::vector<TrialGroup> make_groups(const std::vector<Trial>& trials) {
  std::vector<TrialGroup> groups;
  std::map<std::string, std::size_t> positions;
  for (const Trial& trial : trials) {
    const std::string text = group_key(trial.plan.settings, trial.resample);
    const std::size_t position =
        text.empty() ? groups.size() : positions.emplace(text, groups.size()).first->second;
    if (position == groups.size()) groups.emplace_back();
    groups[position].trials.push_back(&trial);
  }
  return groups;
}

void run_group(TrialGroup& group, const SweepRunner& runner, const std::string& key,
               const std::function<void()>& on_turn) {
  std::vector<RunPlan> plans;
  for (const Trial* trial : group.trials) plans.push_back(trial->plan);
  const bool shares = !group.on_wall() && plans.size() > 1;
  const std::function<void()> forget = shares ? share_replies(plans) : [] {};

  std::list<Outputs> outputs;
  std::vector<Run> runs;
  for (const Trial* trial : group.trials) {
    Outputs* kept =
        trial->output.empty() ? nullptr : &outputs.emplace_back(trial->plan, trial->output);
    auto observe = [&, kept, is_first = runs.empty()](const Outcome& outcome, const RoundScore&) {
      if (kept != nullptr) kept->add(outcome);
      if (is_first) on_turn();
    };
    runs.emplace_back(std::move(plans[runs.size()]),
                      Run::Options{runner.options.stop_token, observe, !group.on_wall()});
  }
  run_interleaved(runs, forget);

  for (const Run& run : runs) {
    if (run.scores().size() < run.plan().rounds()) return;
    group.scores.push_back(run.scores());
  }
  for (Outputs& file : outputs) file.commit();
  runner.checkpoints.save(key, group.scores);
}

SweepJob job_for(TrialGroup& group, SweepRunner& runner) {
  std::string key;
  for (const Trial* trial : group.trials) {
    key += fmt::format("{}{} {};", runner.key_of(trial->plan.settings), trial->resample,
                       trial->output.filename().string());
  }
  const auto resume = [&, key] {
    std::optional<Scores> saved = runner.checkpoints.load(key);
    if (!saved || saved->size() != group.trials.size()) return false;
    group.scores = std::move(*saved);
    for (std::size_t i = 0; i < group.trials.size(); ++i) {
      derive_missing_fields(group.scores[i], group.trials[i]->plan.settings);
    }
    return true;
  };
  return {key,
          group.trials.size(),
          group.on_wall(),
          group.plan().all_rounds(),
          group.turn_cost(),
          resume,
          [&, key](const auto& on_turn) { run_group(group, runner, key, on_turn); }};
}

}  // namespace

std::string group_key(const RunSettings& settings, std::size_t resample) {
  if (!settings.rounds_are_independent()) return {};
  const bool wall = settings.clock == Clock::wall;
  return std::to_string(resample / resamples_together) +
         changed_settings(settings, [&](const Setting& setting) {
           const bool of_scheme = setting.has(Trait::scheme | Trait::scheme_option);
           return !setting.is<&RunSettings::deadline>() && !(wall && of_scheme);
         });
}

std::optional<Scores> run_trials(SweepRunner& runner, std::string_view stage,
                                 const std::vector<Trial>& trials) {
  std::vector<TrialGroup> groups = make_groups(trials);
  std::vector<SweepJob> jobs;
  jobs.reserve(groups.size());
  for (TrialGroup& group : groups) jobs.push_back(job_for(group, runner));
  if (!runner.run(stage, jobs)) return std::nullopt;

  Scores scores(trials.size());
  for (TrialGroup& group : groups) {
    for (std::size_t i = 0; i < group.trials.size(); ++i) {
      scores[group.trials[i] - trials.data()] = std::move(group.scores[i]);
    }
  }
  return scores;
}

}  // namespace laggard
