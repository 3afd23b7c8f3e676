#include "experiment/warnings.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>

#include <fmt/format.h>

#include "experiment/metrics.hpp"
#include "experiment/trace_sample.hpp"

namespace laggard {
namespace {

std::vector<std::string> sample_warnings(std::span<const RoundScore> rounds) {
  std::vector<std::string> warnings;
  if (rounds.size() < 100) {
    warnings.push_back(fmt::format(
        "{} rounds are too few for a p99{}, which is then just the worst round; use 100 or more",
        rounds.size(), rounds.size() < 10 ? " or a p90" : ""));
  }

  // Rare bursts can carry most of the error.
  std::vector<double> errors = values_of(rounds, &RoundScore::mse);
  std::ranges::sort(errors, std::greater());
  const double total = std::accumulate(errors.begin(), errors.end(), 0.0);
  constexpr std::ptrdiff_t few = 3;
  if (std::ssize(errors) >= 10 * few && errors.front() > rounding_mse) {
    const double share = std::accumulate(errors.begin(), errors.begin() + few, 0.0) / total;
    if (share > 0.5) {
      warnings.push_back(fmt::format(
          "the worst {} of {} rounds carry {:.0f}% of the mean error; go by the median, or use "
          "more rounds",
          few, errors.size(), 100 * share));
    }
  }
  return warnings;
}

}  // namespace

std::vector<std::string> plan_warnings(const RunPlan& plan) {
  const RunSettings& settings = plan.settings;
  std::vector<std::string> warnings;
  if (plan.trace) warnings = trace_warnings(*plan.trace, settings.trace_block);
  if (settings.workers < settings.points) {
    warnings.push_back(
        fmt::format("{} workers are too few to carry {} points, so expect a large error",
                    settings.workers, settings.points));
  }
  return warnings;
}

std::vector<std::string> run_warnings(std::span<const RoundScore> rounds) {
  std::vector<std::string> warnings;
  if (const std::size_t failed = failed_rounds(rounds); failed > 0) {
    warnings.push_back(fmt::format(
        "{} of {} rounds got no reply, so they have no answer and no error; try a later deadline",
        failed, rounds.size()));
  }
  if (const double share = metric("held_up_share")(rounds); share > 0.05) {
    warnings.push_back(fmt::format(
        "the real computation held up {:.0f}% of the replies beyond their delay, so this host is "
        "too small for the scenario; try fewer workers, longer delays or the virtual clock",
        100 * share));
  }
  if (const auto failures = values_of(rounds, &RoundScore::failed);
      std::ranges::any_of(failures, [](double count) { return count > 0; })) {
    warnings.push_back(fmt::format("{} tasks failed, and counted as stragglers; -v says why",
                                   std::accumulate(failures.begin(), failures.end(), 0.0)));
  }
  std::ranges::move(sample_warnings(rounds), std::back_inserter(warnings));
  return warnings;
}

}  // namespace laggard
