// A stream of single requests, with and without copies, from light load to saturation.
#include <cmath>
#include <set>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "demo/scene_parts.hpp"
#include "experiment/stream/stream_run.hpp"

namespace laggard::demo {
namespace {

/// The page draws a dot for each of these requests, which come from all over the stream.
constexpr std::size_t drawn_requests = 250;

}  // namespace

StreamSettings take_stream(SceneSettings& given) {
  StreamSettings settings;
  settings.workload = "xsinx";
  settings.workers = 8;
  settings.delay = "shifted-exp:5ms,5ms";
  settings.dispatch = DispatchRule::least_loaded;
  settings.cancel = Cancel::never;
  settings.deadline = std::chrono::minutes(10);
  settings.requests = 5000;
  settings.warmup = 500;
  given.take(settings, {"workers", "delay", "seed"});
  check_range("workers", settings.workers, 2, 32);
  return settings;
}

Json load_scene(SceneSettings& given, const std::stop_token& stop_token) {
  StreamSettings settings = take_stream(given);
  const double chosen = parse_number(given.take("load", "0.2"));
  given.finish();
  require(chosen >= 0.05 && chosen <= 0.95, "here load is from 0.05 to 0.95, not {}", chosen);

  PlanMaker maker;
  settings.rate = 1;
  const double capacity = make_stream_plan(settings, maker).capacity;
  require(std::isfinite(capacity), "the requests take no time; give them a delay");
  Json json{{"load", chosen}, {"requests", *settings.requests}};
  for (const char* name : {"uncoded", "replicate"}) {
    settings.scheme = name;
    Json scheme{{"name", name}};
    for (const double load : std::set{0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, chosen}) {
      const auto watch = [&](const Answer& answer, const RequestScore& score) {
        if (load != chosen || score.request % (*settings.requests / drawn_requests) != 0) return;
        scheme["sample"].push_back(
            {{"arrival_ms", to_ms(score.arrival)}, {"latency_ms", to_ms(answer.latency)}});
      };
      settings.rate = load * capacity;
      const auto figures = run_stream(make_stream_plan(settings, maker), {stop_token, watch});
      throw_if_stopped(stop_token);
      scheme["points"].push_back({{"load", load},
                                  {"latency_ms", figures.latency_mean_ms.value},
                                  {"utilisation", figures.utilisation.value}});
    }
    json["schemes"].push_back(std::move(scheme));
  }
  return json;
}

}  // namespace laggard::demo
