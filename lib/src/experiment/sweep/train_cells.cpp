#include "experiment/sweep/train_cells.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <laggard/round/coded_sum.hpp>

#include "core/require.hpp"
#include "core/text.hpp"
#include "experiment/rig.hpp"
#include "experiment/sweep/cells.hpp"
#include "experiment/train/iteration_time.hpp"

namespace laggard {
namespace {

TrainSettings settings_of(const Choice& choice) {
  TrainSettings settings;
  for (const auto& [key, value] : choice) {
    if (key->setting->name == "scheme") key->apply(settings, value);
  }
  for (const auto& [key, value] : choice) {
    if (!ignores(settings, key->setting->name)) key->apply(settings, value);
  }
  return settings;
}

std::vector<TrainSettings> candidates_of(const Case& one, const TrainSettings& settings) {
  std::vector<TrainSettings> candidates{settings};
  for (const Key& key : one.keys) {
    if (!key.best_by || ignores(settings, key.setting->name)) continue;
    std::vector<TrainSettings> more;
    for (const TrainSettings& candidate : candidates) {
      for (const std::string& value : key.values) key.apply(more.emplace_back(candidate), value);
    }
    candidates = std::move(more);
  }
  return candidates;
}

/// Only the timing counts, so the workers add up a single number.
std::pair<double, Duration> pilot(TrainSettings settings) {
  const std::size_t rounds = std::max<std::size_t>(16'000 / settings.workers, 50);
  settings.seed = pilot_seed(settings.seed);
  settings.clock = Clock::virtual_time;
  const SumScheme scheme = make_sum_scheme(settings);
  const CodedSum sum = coded_sum(scheme.code, 1, [](auto, auto) { return std::vector{1.0}; });
  Rig rig(settings.make_cluster_options(), true);
  double fell_short = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    const Outcome outcome = rig.run(sum.scheme, sum.f, {{0}},
                                    {.deadline = settings.deadline, .wait_for = scheme.quorum()});
    if (outcome.stop_reason == StopReason::deadline) ++fell_short;
  }
  return {shortfall(fell_short / static_cast<double>(rounds)), rig.now()};
}

TrainSettings fastest(const std::vector<TrainSettings>& candidates) {
  if (candidates.size() == 1) return candidates.front();
  std::vector<std::pair<double, Duration>> times(candidates.size());
  std::ranges::transform(candidates, times.begin(), pilot);
  return candidates[std::ranges::min_element(times) - times.begin()];
}

}  // namespace

TrainCells make_train_cells(const Scenario& scenario) {
  TrainCells made;
  std::set<std::string> seen;
  std::vector<std::string> refusals;
  for (const Case& one : scenario.cases) {
    for (const Choice& choice : product(scenario, one)) {
      std::vector<TrainSettings> candidates = candidates_of(one, settings_of(choice));
      std::string identity;
      for (const TrainSettings& candidate : candidates) {
        identity += changed_settings(candidate) + ';';
      }
      if (!seen.insert(identity).second) continue;
      require(seen.size() <= max_cells, "{}: a sweep has at most {} cells", scenario.file,
              max_cells);

      std::string refusal;
      std::erase_if(candidates, [&](const TrainSettings& candidate) {
        try {
          static_cast<void>(make_sum_scheme(candidate));
          return false;
        } catch (const InputError& error) {
          refusal = fmt::format("for {}, {}", candidate.scheme, error.what());
          return true;
        }
      });
      if (candidates.empty()) {
        refusals.push_back(refusal);
      } else {
        made.cells.push_back({one.name, fastest(candidates)});
      }
    }
  }
  if (made.cells.empty()) refuse("{}: {}", scenario.file, refusals.front());
  if (!refusals.empty()) {
    made.warnings.push_back(fmt::format("{} of {} cells {} left out; the first: {}",
                                        refusals.size(), seen.size(), is_or_are(refusals.size()),
                                        refusals.front()));
  }
  return made;
}

}  // namespace laggard
