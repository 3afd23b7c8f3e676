#include "experiment/sweep/trials.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include <fmt/ranges.h>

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

/// Throws Stopped.
void run_group(TrialGroup& group, const std::stop_token& stop_token,
               const std::function<void()>& on_turn) {
  std::vector<RunPlan> plans;
  for (const Trial* trial : group.trials) plans.push_back(trial->plan);
  const bool shares = !group.on_wall() && plans.size() > 1 && !group.plan().workload.on_worker;
  const std::function<void()> forget = shares ? share_replies(plans) : [] {};

  std::list<OutputFile> files;
  std::list<Outputs> outputs;
  std::vector<Run> runs;
  for (const Trial* trial : group.trials) {
    Outputs* kept = trial->output.empty()
                        ? nullptr
                        : &outputs.emplace_back(trial->plan, files.emplace_back(trial->output));
    auto observe = [&, kept, is_first = runs.empty()](const Outcome& outcome, const RoundScore&) {
      if (kept != nullptr) kept->add(outcome);
      if (is_first) on_turn();
    };
    runs.emplace_back(std::move(plans[runs.size()]),
                      Run::Options{stop_token, observe, !group.on_wall()});
  }
  run_interleaved(runs, forget);

  for (const Run& run : runs) {
    if (run.scores().size() < run.plan().rounds()) throw Stopped();
    group.scores.push_back(run.scores());
  }
  for (Outputs& file : outputs) file.commit();
}

/// Empty for trials that need this host's clock or its disk.
PortableJob portable_job(const TrialGroup& group) {
  const RunSettings defaults;
  PortableJob job;
  for (const Trial* trial : group.trials) {
    if (group.on_wall() || !trial->output.empty()) return {};
    PortableTrial& portable = job.emplace_back(PortableTrial{.resample = trial->resample});
    for (const auto& setting : RunSettings::table()) {
      const SettingValue value = setting.get(trial->plan.settings);
      if (value != setting.get(defaults)) portable.settings[setting.key()] = to_text(value);
    }
  }
  return job;
}

/// A user's code may load other files than its own, so its first results are part of a key.
std::string fingerprint_of(const RunPlan& plan) {
  if (!plan.f.is_users() || plan.settings.random_f) return {};
  std::vector<double> values = plan.f.first_output;
  if (plan.helper) std::ranges::copy(plan.helper->first_output, std::back_inserter(values));
  return fmt::format(" {:x}", std::hash<std::string>()(fmt::format("{}", fmt::join(values, " "))));
}

SweepJob job_for(TrialGroup& group, SweepRunner& runner) {
  std::string key;
  for (const Trial* trial : group.trials) {
    key += fmt::format("{}{} {}{};", runner.key_of(trial->plan.settings), trial->resample,
                       trial->output.filename().string(), fingerprint_of(trial->plan));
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
  const auto run = [&, key](const std::function<void()>& on_turn) {
    run_group(group, runner.options.stop_token, on_turn);
    runner.checkpoints.save(key, group.scores);
  };
  const auto accept = [&, key](Scores scores) {
    runner.checkpoints.save(key, group.scores = std::move(scores));
  };
  return {key,
          group.trials.size(),
          group.on_wall(),
          group.plan().all_rounds(),
          group.turn_cost(),
          resume,
          run,
          runner.options.delegate ? portable_job(group) : PortableJob(),
          accept};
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

Scores JobRunner::run(const PortableJob& job) {
  std::vector<Trial> trials;
  for (const PortableTrial& portable : job) {
    RunSettings settings = base_;
    for (const auto& [key, value] : portable.settings)
      find_setting<RunSettings>(key)->set(settings, value);
    const std::scoped_lock lock(mutex_);
    RunPlan plan = plans_.make(settings);
    if (portable.resample > 0) plan = plans_.make_resampled(plan, portable.resample);
    trials.push_back({plan.f.is_users() ? memo_.applied_to(plan) : plan, portable.resample});
  }
  TrialGroup group;
  for (const Trial& trial : trials) group.trials.push_back(&trial);
  run_group(group, {}, [] {});
  return std::move(group.scores);
}

Scores run_trials(SweepRunner& runner, std::string_view stage, const std::vector<Trial>& trials) {
  std::vector<TrialGroup> groups = make_groups(trials);
  std::vector<SweepJob> jobs;
  jobs.reserve(groups.size());
  for (TrialGroup& group : groups) jobs.push_back(job_for(group, runner));
  runner.run(stage, jobs);

  Scores scores(trials.size());
  for (TrialGroup& group : groups) {
    for (std::size_t i = 0; i < group.trials.size(); ++i) {
      scores[group.trials[i] - trials.data()] = std::move(group.scores[i]);
    }
  }
  return scores;
}

}  // namespace laggard
