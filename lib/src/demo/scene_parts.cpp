#include "demo/scene_parts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/thrown_by.hpp"
#include "core/units.hpp"
#include "demo/cheap_classifier.hpp"
#include "experiment/run/metrics.hpp"

namespace laggard::demo {
namespace {

/// Gives LeNet-5 its backup. The spare workers run nothing else, so that whatever `backup` rescues
/// is the cheap model's doing.
void add_cheap_classifier(RunSettings& settings) {
  static const auto with_backup = [] {
    auto workload = std::make_shared<Workload>(make_workload({.workload = "lenet5"}));
    workload->own_helpers.emplace("cheap", cheap_classifier().model);
    return workload;
  }();
  settings.own_workload = with_backup;
  settings.backup = "cheap";
  settings.backup_cost = cheap_classifier().cost;
  settings.upfront = true;
}

}  // namespace

std::vector<std::string_view> offered_schemes() {
  std::vector<std::string_view> names = scheme_names();
  std::erase_if(names, [](std::string_view name) {
    // The demo has a backup model, and no other second model. Its cost makes no difference here.
    const SchemeOptions options{.scheme = std::string(name), .backup_cost = 0.1};
    return thrown_by([&] { return make_code(options); }) != nullptr;
  });
  return names;
}

std::vector<RunSettings> take_runs(SceneSettings& given) {
  RunSettings settings;
  settings.workload = "xsinx";
  settings.points = 8;
  settings.workers = 40;
  settings.deadline = std::chrono::milliseconds(20);
  given.take(settings, {"workload", "points", "workers", "delay", "drop", "burst", "noise",
                        "deadline", "lambda_enc", "lambda_dec", "order", "hedge_after", "seed"});
  check_range("points", settings.points, 1, 40);
  check_range("workers", settings.workers, 1, 500);
  check_range("a formula's length", settings.workload.size(), 1, 200);
  constexpr std::array<std::string_view, 4> drawable{"xsinx", "expr", "lenet5", "matvec"};
  require(std::ranges::count(drawable, split_spec(settings.workload).first) > 0,
          "the demo cannot draw {}; try xsinx, matvec, lenet5 or a formula in x",
          settings.workload);
  if (settings.workload == "lenet5") add_cheap_classifier(settings);

  const std::vector<std::string_view> offered = offered_schemes();
  const std::string schemes = given.take("schemes", "letcc");
  std::vector<RunSettings> runs;
  for (const std::string_view scheme : split(schemes, ',')) {
    if (std::ranges::count(offered, scheme) == 0) refuse_name("scheme", scheme, offered);
    runs.emplace_back(settings).scheme = scheme;
    require(!takes<&RunSettings::backup>(runs.back()) || settings.own_workload,
            "the demo's backup model imitates LeNet-5, so it needs that function");
  }
  check_range("the number of schemes", runs.size(), 1, 4);
  return runs;
}

Json drawn(std::span<const double> values) {
  Json json = Json::array();
  for (const double value : values) {
    json.push_back(std::isnormal(value) ? std::strtod(fmt::format("{:.5g}", value).c_str(), nullptr)
                                        : value);
  }
  return json;
}

Json tasks_json(const Outcome& outcome) {
  Json tasks = Json::array();
  for (const TaskRecord& task : outcome.timeline) {
    if (task.fate == TaskRecord::Fate::never_started) continue;
    tasks.push_back({{"task", task.task},
                     {"worker", task.worker},
                     {"from_ms", to_ms(task.started)},
                     {"to_ms", to_ms(std::max(task.ended, task.started + task.delay))},
                     {"fate", name_of(task.fate)}});
  }
  return tasks;
}

double horizon_ms(std::vector<double> times_ms) {
  const double most = percentile(times_ms, 1);
  return std::max(std::min(1.1 * most, 2.5 * percentile(std::move(times_ms), 0.9)), 1e-3);
}

}  // namespace laggard::demo
