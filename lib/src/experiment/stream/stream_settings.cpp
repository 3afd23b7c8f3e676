// The table of a stream's settings.
#include "experiment/stream/stream_settings.hpp"

#include <map>

#include "core/setting_rows.hpp"

namespace laggard {

constexpr auto value_names(DispatchRule) {
  return std::array{"first-free", "least-loaded", "two-choices", "round-robin", "random"};
}

namespace {

bool is_about_groups(const Setting& setting) {
  using S = StreamSettings;
  return setting.is<&S::points, &S::max_wait, &S::wait_for, &S::tolerance>();
}

/// The rows of a run that mean something for a stream, in a stream's words.
std::vector<SettingOf<RunSettings>> rows_of_run() {
  using S = StreamSettings;
  const std::map<FieldId, const char*> help{
      {field_id<&S::points>, "The number of requests that a code takes together as one group"},
      {field_id<&S::tasks>,
       "The number of tasks for each group; by default a quarter more than the\n"
       "code needs, or with replicate two for each request"},
      {field_id<&S::hedge_after>,
       "How long hedge waits before it sends a copy of a request: a time, or a\n"
       "percentile such as p95, which it learns from recent calls"},
      {field_id<&S::stragglers>,
       "Lose the replies of exactly S workers, chosen anew for each group"},
      {field_id<&S::deadline>, "Give up on a request this long after its arrival"},
      {field_id<&S::wait_for>, "Answer a group once it has M replies, even if only approximately"},
      {field_id<&S::tolerance>,
       "Accept an approximate answer once its estimated mean squared error (mse)\n"
       "is at most E"},
      {field_id<&S::cancel>,
       "When to cancel a running call that is no longer needed: at-stop, as soon\n"
       "as that is known, or never, so that it keeps its worker busy"},
      {field_id<&S::warmup>, "Send this many requests first, and leave them out of the figures"},
  };
  std::vector<SettingOf<RunSettings>> rows;
  for (SettingOf<RunSettings> row : RunSettings::table()) {
    if (row.is<&S::rounds, &S::in_flight, &S::rate, &S::balance, &S::grain, &S::upfront, &S::shared,
               &S::worst, &S::tolerate_liars>()) {
      continue;
    }
    if (help.contains(row.id)) row.help = help.at(row.id);
    if (is_about_groups(row)) row.traits = row.traits | Trait::scheme_option;
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

SettingTable<StreamSettings> StreamSettings::table() {
  using S = StreamSettings;
  using enum Trait;
  static const SettingRows<S> rows{
      "Requests",
      row<&S::rate>("rate", "R",
                    "Requests per second; by default half of what the workers can handle"),
      row<&S::requests>("requests", "COUNT",
                        "The number of requests; by default 10,000, or one pass through the input\n"
                        "file or the recorded arrivals"),
      row<&S::arrivals>("arrivals", "KIND",
                        "How the requests are spaced in time: poisson (at random), even, or\n"
                        "trace:FILE for recorded arrival times",
                        delay),
      row<&S::dispatch>(
          "dispatch", "RULE",
          "How tasks are given to workers. With first-free, they wait in one queue\n"
          "for the first free worker. With least-loaded, two-choices, round-robin or\n"
          "random, each worker has its own queue",
          of_round),
      row<&S::max_queue>("max-queue", "N", "Refuse new requests while this many are waiting",
                         of_round),
      row<&S::max_wait>(
          "max-wait", "D",
          "The longest that a group waits for more requests to join it; by default a\n"
          "quarter of the deadline",
          scheme_option | of_round),
      row<&S::hedge_budget>("hedge-budget", "P",
                            "Limit hedge's copies to this share of the requests, such as 0.1",
                            scheme_option | of_round),
      rows_of_run(),
  };
  return rows;
}

bool ignores(const StreamSettings& settings, const Setting& setting) {
  using S = StreamSettings;
  if (setting.is<&S::hedge_budget>()) return !takes<&S::hedge_after>(settings);
  if (is_about_groups(setting)) return !settings.forms_groups();
  return ignores(static_cast<const SchemeOptions&>(settings), setting);
}

}  // namespace laggard
