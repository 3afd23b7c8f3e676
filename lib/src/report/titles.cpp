#include "report/titles.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "experiment/run/metrics.hpp"
#include "experiment/run/settings.hpp"
#include "report/json.hpp"

namespace laggard {
namespace {

struct SettingTitle {
  FieldId field;
  /// The title of an axis, with its unit.
  std::string_view title;
  /// Stands for the setting in headings, as in "N = 25".
  std::string_view symbol;
  /// The words for a value of 0, of 1, and of any other number, which takes the place of {}.
  std::array<std::string_view, 3> phrases;
};

constexpr auto setting_titles = std::to_array<SettingTitle>({
    {field_id<&RunSettings::deadline>, "Deadline (ms)"},
    {field_id<&RunSettings::workers>, "Workers, N", "N"},
    {field_id<&RunSettings::points>, "Inputs a round, K", "K"},
    {field_id<&RunSettings::drop>, "Probability of losing a reply, p"},
    {field_id<&RunSettings::stragglers>, "Stragglers a round, S", "S"},
    {field_id<&RunSettings::burst>, "Mean burst length (workers)"},
    {field_id<&RunSettings::liars>,
     "Lying workers a round",
     "",
     {"no liars", "1 liar", "{} liars"}},
    {field_id<&RunSettings::tolerate_liars>,
     "",
     "",
     {"no defence", "tolerates 1 liar", "tolerates {} liars"}},
    {field_id<&RunSettings::remember>,
     "",
     "",
     {"no memory", "remembers 1 reply", "remembers {} replies"}},
    {field_id<&RunSettings::wait_for>, "Replies waited for, M"},
    {field_id<&RunSettings::tolerance>, "Estimated error at which a round stops"},
    {field_id<&RunSettings::noise>, "Noise in each reply (standard deviation)"},
    {field_id<&RunSettings::hedge_after>, "Hedge after (ms)"},
    {field_id<&RunSettings::slow_share>, "Share of slow workers"},
    {field_id<&RunSettings::slow_factor>, "Slowdown of slow workers (times)"},
    {field_id<&RunSettings::latency>, "Link latency (ms)"},
    {field_id<&RunSettings::bandwidth>, "Bandwidth (bytes/s)"},
    {field_id<&RunSettings::rate>, "Rounds submitted a second"},
    {field_id<&RunSettings::in_flight>, "Rounds in flight"},
});

}  // namespace

constexpr auto value_names(Metric::Unit) { return std::array{"count", "error", "share", "ms"}; }

std::string titles_json() {
  Json json;
  for (const Metric& metric : all_metrics()) {
    json["metrics"][std::string(metric.name)] = {{"title", metric.title},
                                                 {"unit", name_of(metric.unit)}};
  }
  for (const auto& [field, title, symbol, phrases] : setting_titles) {
    const auto& setting = *std::ranges::find(RunSettings::table(), field, &Setting::id);
    Json& entry = json["settings"][setting.key()];
    if (!title.empty()) entry["title"] = title;
    if (!symbol.empty()) entry["symbol"] = symbol;
    if (!phrases.front().empty()) entry["phrases"] = phrases;
  }
  return dump(json, -1);
}

}  // namespace laggard
