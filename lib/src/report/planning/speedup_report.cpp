#include "report/planning/speedup_report.hpp"

#include <set>

#include "core/text.hpp"
#include "core/units.hpp"
#include "report/json.hpp"
#include "report/prose.hpp"
#include "report/text_table.hpp"

namespace laggard {
namespace {

/// The worker counts to show: the model's N, the powers of two below it, the fastest and the
/// cheapest.
std::set<std::size_t> counts_of(const SpeedupModel& model) {
  std::set<std::size_t> counts{model.workers, model.fastest().value_or(1),
                               model.cheapest().value_or(1)};
  for (std::size_t count = 1; count < model.workers; count *= 2) counts.insert(count);
  return counts;
}

Json row_json(const SpeedupModel& model, std::size_t count) {
  const auto n = static_cast<double>(count);
  return {{"workers", count},
          {"amdahl", amdahl(model.parallel, n)},
          {"gustafson", gustafson(model.parallel, n)},
          {"speedup", model.speedup(count)},
          {"efficiency", model.speedup(count) / n},
          {"time_ms", model.time_ms(count)},
          {"worker_ms", n * model.time_ms(count)}};
}

std::string limit_sentence(const SpeedupModel& model) {
  if (const auto best = model.fastest()) {
    return fmt::format("The speed-up peaks at {:.4g} with {}, and more are no faster.",
                       model.limit(), counted(*best, "worker"));
  }
  if (std::isinf(model.limit())) return "Every worker helps, without limit.";
  return fmt::format("Every worker helps, but the speed-up stays under {:.4g}.", model.limit());
}

std::string target_sentence(const SpeedupModel& model) {
  const std::string target = time_text(to_ms(*model.target_time));
  if (const auto count = model.cheapest()) {
    return fmt::format("The cheapest way to finish in {} is {}, which use {} of worker time.",
                       target, counted(*count, "worker"),
                       time_text(static_cast<double>(*count) * model.time_ms(*count)));
  }
  return fmt::format("No number of workers finishes in {}, because the floor is {}.", target,
                     time_text(to_ms(model.time) / model.limit()));
}

}  // namespace

std::string speedup_text(const SpeedupModel& model) {
  TextTable table{
      {"workers", "Amdahl", "Gustafson", "with overheads", "efficiency", "time", "worker time"}};
  for (const std::size_t count : counts_of(model)) {
    const auto n = static_cast<double>(count);
    table.rows.push_back({std::to_string(count), fmt::format("{:.2f}", amdahl(model.parallel, n)),
                          fmt::format("{:.2f}", gustafson(model.parallel, n)),
                          fmt::format("{:.2f}", model.speedup(count)),
                          percent_text(model.speedup(count) / n), time_text(model.time_ms(count)),
                          time_text(n * model.time_ms(count))});
  }
  return fmt::format(
      "The job takes {}, and {:.6g}% of it can run in parallel. Amdahl's speed-up keeps the job\n"
      "fixed. Gustafson's lets its parallel part grow with the workers.\n\n{}\n{}\n{}",
      time_text(to_ms(model.time)), 100 * model.parallel, to_text(table), limit_sentence(model),
      model.target_time ? target_sentence(model) + '\n' : "");
}

std::string speedup_json(const SpeedupModel& model) {
  Json json = versioned({{"config", config_json(model)}});
  json.update(row_json(model, model.workers));
  const auto row = [&](auto count) { return count ? row_json(model, *count) : Json(); };
  json["limit"] = model.limit();
  json["fastest"] = row(model.fastest());
  json["cheapest"] = row(model.cheapest());
  for (const std::size_t count : counts_of(model)) json["table"].push_back(row_json(model, count));
  return dump(json, 2);
}

}  // namespace laggard
