#include "experiment/sweep/trials.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "delay/trace.hpp"
#include "experiment/run/outputs.hpp"
#include "experiment/run/run.hpp"
#include "experiment/sweep/reuse.hpp"

namespace laggard {
namespace {

/// Equal for trials that run together; empty for one that runs alone.
std::string group_text(const Trial& trial) {
  // More resamplings together would save little, and lose more to an interruption.
  constexpr std::size_t resamples_together = 7;
  const RunSettings& settings = trial.plan.settings;
  if (!settings.rounds_are_independent()) return {};
  const bool wall = settings.clock == Clock::wall;
  return std::to_string(trial.resample / resamples_together) +
         changed_settings(settings, [&](const Setting& setting) {
           const bool of_scheme = setting.name == "scheme" || is_scheme_option(setting.name);
           return setting.name != "deadline" && !(wall && of_scheme);
         });
}

}  // namespace

struct TrialRunner::Group {
  std::vector<const Trial*> trials;
  std::string key;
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
  [[nodiscard]] double cost() const { return turn_cost() * static_cast<double>(plan().rounds()); }
};

TrialRunner::TrialRunner(Options options)
    : options_(std::move(options)), checkpoints_(options_.checkpoints) {}

std::optional<Scores> TrialRunner::run(const std::vector<Trial>& trials) {
  std::vector<Group> groups = make_groups(trials);
  std::vector<Group*> simulated;
  std::vector<Group*> real;
  double total = 0;
  for (Group& group : groups) {
    keys_.push_back(group.key);
    if (auto saved = checkpoints_.load(group.key); saved && saved->size() == group.trials.size()) {
      group.scores = std::move(*saved);
      resumed_ += group.trials.size();
    } else {
      (group.on_wall() ? real : simulated).push_back(&group);
      total += group.cost();
    }
  }

  std::atomic<double> done = 0;
  const auto run_one = [&](Group& group) {
    run_group(group,
              [&, cost = group.turn_cost()] { options_.on_progress((done += cost) / total); });
  };
  // The longest first, so that no thread is left with one of them at the end.
  std::ranges::stable_sort(simulated, std::greater(), &Group::cost);
  for_each_in_order(simulated.size(), options_.threads,
                    [&](std::size_t i) { run_one(*simulated[i]); });
  for (Group* group : real) run_one(*group);
  if (options_.stop_token.stop_requested()) return std::nullopt;

  Scores scores(trials.size());
  for (Group& group : groups) {
    for (std::size_t i = 0; i < group.trials.size(); ++i) {
      scores[group.trials[i] - trials.data()] = std::move(group.scores[i]);
    }
  }
  return scores;
}

std::vector<TrialRunner::Group> TrialRunner::make_groups(const std::vector<Trial>& trials) {
  std::vector<Group> groups;
  std::map<std::string, std::size_t> positions;
  for (const Trial& trial : trials) {
    const std::string text = group_text(trial);
    const std::size_t position =
        text.empty() ? groups.size() : positions.emplace(text, groups.size()).first->second;
    if (position == groups.size()) groups.emplace_back();
    groups[position].trials.push_back(&trial);
    groups[position].key += describe(trial);
  }

  double scores = 0;
  double largest = 0;
  for (const Group& group : groups) {
    double bytes = 0;
    for (const Trial* trial : group.trials) {
      scores += static_cast<double>(trial->plan.rounds()) * sizeof(RoundScore);
      bytes += trial->plan.cluster_bytes();
    }
    largest = std::max(largest, bytes + group.plan().memory_bytes());
  }
  if (!groups.empty()) {
    const auto at_once = static_cast<double>(std::min(options_.threads, groups.size()));
    check_memory("this sweep", scores + at_once * largest,
                 groups.front().plan().settings.max_memory);
  }
  return groups;
}

std::string TrialRunner::describe(const Trial& trial) {
  const RunSettings& s = trial.plan.settings;
  std::string text = changed_settings(s);
  text += fingerprints_.of({s.input, s.labels, s.weights, trace_file(s.delay).value_or("")});
  return fmt::format("{}{} {};", text, trial.resample, trial.output.filename().string());
}

void TrialRunner::run_group(Group& group, const std::function<void()>& on_turn) const {
  if (options_.stop_token.stop_requested()) return;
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
                      Run::Options{options_.stop_token, observe, !group.on_wall()});
  }
  run_interleaved(runs, forget);

  for (const Run& run : runs) {
    if (run.scores().size() < run.plan().rounds()) return;
    group.scores.push_back(run.scores());
  }
  for (Outputs& file : outputs) file.commit();
  checkpoints_.save(group.key, group.scores);
}

}  // namespace laggard
