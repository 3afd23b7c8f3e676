// Many rounds of each scheme, against N.
#include <algorithm>

#include "core/require.hpp"
#include "demo/scene_parts.hpp"
#include "experiment/run/metrics.hpp"
#include "experiment/run/plan_maker.hpp"
#include "experiment/run/run.hpp"

namespace laggard::demo {

Json trend_scene(SceneSettings& given, const std::stop_token& stop_token) {
  constexpr std::size_t rounds = 100;
  const bool together = given.take("together") == "true";
  std::vector<RunSettings> runs = take_runs(given);
  static_cast<void>(given.take_worker_changes(0));
  given.finish();
  Json json{{"rounds", rounds}};
  PlanMaker maker;
  require(maker.workload(runs.front()).output_width == 1,
          "a trend of {} takes too long; use laggard sweep", runs.front().workload);
  for (RunSettings& settings : runs) {
    require(!together || !make_code({settings.scheme})->needs_inputs(),
            "{} is too slow for so many inputs", settings.scheme);
    settings.rounds = rounds;
    Json points = Json::array();
    for (settings.workers = together ? 1 : 16; settings.workers <= 256; settings.workers *= 2) {
      if (together) settings.points = settings.workers;
      if (settings.workers < settings.points) continue;
      const auto scores = simulate(maker.make(settings), {stop_token});
      const auto figure = [&](std::string_view name) { return metric(name)(scores); };
      const auto cut_off =
          std::ranges::count(scores, StopReason::deadline, &RoundScore::stop_reason);
      points.push_back({{"workers", settings.workers},
                        {"mse", figure("mse")},
                        {"mse_median", figure("mse_median")},
                        {"latency_ms", figure("latency_mean_ms")},
                        {"answered_share", figure("answered_share")},
                        {"cut_off", static_cast<double>(cut_off) / rounds},
                        {"longest_run", figure("longest_run_mean")}});
    }
    json["schemes"].push_back({{"name", settings.scheme}, {"points", std::move(points)}});
  }
  return json;
}

}  // namespace laggard::demo
