// The speed-up scene: a fixed job on more and more workers. Its serial part is the shared link,
// which sends them their inputs one after another.
#include <set>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "demo/scene_parts.hpp"
#include "experiment/planning/speedup.hpp"
#include "experiment/run/metrics.hpp"
#include "experiment/run/plan_maker.hpp"
#include "experiment/run/run.hpp"

namespace laggard::demo {

Json speedup_scene(SceneSettings& given, const std::stop_token& stop_token) {
  constexpr std::size_t inputs = 240;
  RunSettings settings;
  settings.workload = "xsinx";
  settings.scheme = "uncoded";
  settings.points = inputs;
  settings.workers = 8;
  settings.delay = "const:1ms";
  settings.deadline = std::chrono::hours(24);
  settings.rounds = 30;
  given.take(settings, {"workers", "delay", "seed"});
  const double parallel = parse_number(given.take("parallel", "0.95"));
  given.finish();
  const std::size_t chosen = settings.workers;
  check_range("workers", chosen, 1, inputs / 2);
  require(parallel >= 0.55 && parallel <= 0.999, "here parallel is from 0.55 to 0.999, not {}",
          parallel);

  Json json{{"workers", chosen}, {"parallel", parallel}, {"limit", 1 / (1 - parallel)}};
  PlanMaker maker;
  const auto mean_latency = [&](std::size_t workers) {
    settings.workers = workers;
    settings.grain = (inputs + workers - 1) / workers;
    const auto watch = [&](const Outcome& outcome, const RoundScore&) {
      if (outcome.round > 0 || workers != chosen) return;
      json["tasks"] = tasks_json(outcome);
      json["stop_ms"] = to_ms(outcome.latency);
      json["horizon_ms"] = 1.05 * to_ms(outcome.latency);
    };
    return metric("latency_mean_ms")(simulate(maker.make(settings), {stop_token, watch}));
  };

  const double computing_ms = mean_latency(1);
  require(computing_ms > 0, "the job takes no time; give it a delay");
  // Choose the bandwidth so that sending all the inputs takes the serial share of the time. With
  // one worker, returning the replies takes as long again. That time is divided among the workers,
  // like the computing, so it belongs to the parallel share.
  const double alone_ms = computing_ms / (2 * parallel - 1);
  settings.bandwidth = inputs * sizeof(double) / ((1 - parallel) * alone_ms / 1000);
  settings.shared = true;

  for (const std::size_t workers :
       std::set<std::size_t>{1, 2, 4, 8, 12, 16, 24, 30, 40, 60, 80, 120, chosen}) {
    const double latency_ms = mean_latency(workers);
    json["points"].push_back({{"workers", workers},
                              {"latency_ms", latency_ms},
                              {"speedup", alone_ms / latency_ms},
                              {"amdahl", amdahl(parallel, static_cast<double>(workers))}});
  }
  return json;
}

}  // namespace laggard::demo
