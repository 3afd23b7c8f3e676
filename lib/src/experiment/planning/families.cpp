#include "experiment/planning/families.hpp"

#include <algorithm>
#include <bit>

#include "core/units.hpp"

namespace laggard {
namespace {

/// Rounds down to three significant digits.
Duration three_digits(Duration time) {
  Duration unit(1);
  while (time / unit >= 1000) unit *= 10;
  return time / unit * unit;
}

template <class T>
std::vector<T> sorted_set(std::vector<T> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// The hedge delays to try, longest first. Delays at or past the target p99 are useless, and are
/// left out.
std::vector<Duration> hedge_delays(const Goal& goal, std::span<const Duration> reply_times) {
  std::vector<Duration> delays;
  for (int quarters = 0; quarters <= 4; ++quarters) {
    delays.push_back(three_digits(reply_times.front() * quarters / 4));
  }
  for (const double share : {0.1, 0.25, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}) {
    // Hedge 2% after the quantile. If all delays are equal, every reply has arrived by then.
    delays.push_back(three_digits(scaled(time_within(reply_times, share), 1.02)));
  }
  std::erase_if(delays,
                [&](Duration delay) { return goal.target_p99 && delay >= goal.target_p99; });
  delays = sorted_set(delays);
  std::ranges::reverse(delays);
  return delays;
}

}  // namespace

std::vector<std::size_t> worker_counts(std::size_t points, const Goal& goal) {
  const std::size_t most = goal.max_workers.value();
  std::vector<std::size_t> counts{most};
  if (const std::optional<double> work = goal.most_work()) {
    const double affordable = *work * work_rounding * static_cast<double>(points);
    if (affordable < static_cast<double>(most))
      counts.push_back(static_cast<std::size_t>(affordable));
  }
  // Count in eighths of `points`, so that whole multiples of `points` are included.
  for (std::size_t eighths = 8; points * eighths / 8 < most;) {
    counts.push_back(points * eighths / 8);
    eighths += std::bit_floor(eighths) / (eighths < 32 ? 8 : 4);
  }
  return sorted_set(counts);
}

std::vector<Family> families(const RunSettings& base, const Goal& goal,
                             std::span<const std::size_t> workers,
                             std::span<const Duration> reply_times) {
  SchemeSearch search = base.scheme_search();
  search.only_exact_answers = !goal.bounds_error();
  std::vector<SchemeOptions> variants = variants_to_try(base, search);
  // Ties go to the family searched first, so start with the simpler schemes, which send plain
  // inputs.
  std::stable_partition(variants.begin(), variants.end(), [](const SchemeOptions& variant) {
    return description_of(variant).layout != TaskLayout::curve;
  });

  std::vector<Family> all;
  for (const SchemeOptions& variant : variants) {
    Family& family = all.emplace_back(Family{description_of(variant).approach});
    RunSettings step = base;
    static_cast<SchemeOptions&>(step) = variant;
    step.workers = workers.front();
    if (family.approach == Approach::hedge) {
      // Enough workers for each backup to find an idle one.
      for (const std::size_t count : workers) {
        if (count <= 2 * base.points + base.stragglers) step.workers = count;
      }
      for (const Duration delay : hedge_delays(goal, reply_times)) {
        step.hedge_after = format_duration(delay);
        family.steps.push_back(step);
      }
    } else {
      for (const std::size_t count :
           family.approach == Approach::code ? workers : workers.first(1)) {
        step.workers = count;
        family.steps.push_back(step);
      }
    }
  }
  return all;
}

std::vector<Duration> deadlines(Duration first, Duration last) {
  std::vector<Duration> times{three_digits(last)};
  for (Duration time = last; time > first; time = time * 49 / 50) {
    times.push_back(three_digits(time));
  }
  return sorted_set(times);
}

Duration time_within(std::span<const Duration> times, double share) {
  return times[static_cast<std::size_t>(share * static_cast<double>(times.size() - 1))];
}

}  // namespace laggard
