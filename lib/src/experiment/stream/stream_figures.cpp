#include "experiment/stream/stream_figures.hpp"

#include <algorithm>
#include <array>

#include "core/members.hpp"
#include "core/units.hpp"
#include "experiment/moments.hpp"

namespace laggard {
namespace {

constexpr std::size_t section_count = 20;
/// Student's t at 97.5%, with 19 degrees of freedom.
constexpr double students_t = 2.093;

Interval as_share(Interval mean) {
  return {mean.value, std::clamp(mean.low, 0.0, 1.0), std::clamp(mean.high, 0.0, 1.0)};
}

/// A percentile is never below a lower one, so neither end of its interval should be. Each interval
/// is estimated on its own, and few requests lie beyond a high percentile, so the estimates can
/// disagree. The narrower one is then widened. `percentiles` must be in increasing order.
void widen_into_order(std::span<Interval* const> percentiles) {
  for (std::size_t i = 1; i < percentiles.size(); ++i)
    percentiles[i]->high = std::max(percentiles[i]->high, percentiles[i - 1]->high);
  for (std::size_t i = percentiles.size() - 1; i > 0; --i)
    percentiles[i - 1]->low = std::min(percentiles[i - 1]->low, percentiles[i]->low);
}

}  // namespace

std::span<const StreamFigures::Entry> StreamFigures::entries() {
  static constexpr auto all = std::to_array<Entry>({LAGGARD_MEMBERS(
      StreamFigures, requests, refused, latency_mean_ms, latency_p50_ms, latency_p90_ms,
      latency_p99_ms, latency_p999_ms, latency_max_ms, answered_share, exact_share, mse, agreement,
      approximate_agreement, accuracy, work_per_input, utilisation, hedge_after_ms, failed_calls,
      modelled_money_per_answer, modelled_joules_per_answer, drift)});
  return all;
}

StreamTally::StreamTally(std::size_t requests) : requests_(requests), sections_(section_count) {}

void StreamTally::add(std::size_t place, const Answer& answer, const RequestScore& score) {
  Section& section = sections_[place * section_count / requests_];
  if (!score.refused) {
    section.latencies.add(answer.latency);
    section.latency_ms.add(to_ms(answer.latency));
  }
  section.answered.add(answer.status != Status::missing ? 1 : 0);
  section.exact.add(answer.status == Status::exact ? 1 : 0);
  section.squared_error.add(score.squared_error);
  section.agrees.add(score.agrees);
  if (answer.status == Status::approximate) section.approximate_agrees.add(score.agrees);
  section.correct.add(score.correct);
}

StreamFigures StreamTally::figures() const {
  LatencyHistogram all;
  double requests = 0;
  for (const Section& section : sections_) {
    all += section.latencies;
    requests += section.answered.whole;
  }
  const auto share = [&](Ratio Section::*ratio) { return as_share(mean_of(each(ratio))); };
  StreamFigures figures{.requests = {requests, NAN, NAN},
                        .refused = {requests - static_cast<double>(all.count()), NAN, NAN},
                        .latency_mean_ms = mean_of(each(&Section::latency_ms)),
                        .latency_p50_ms = percentile_of(all, 0.5),
                        .latency_p90_ms = percentile_of(all, 0.9),
                        .latency_p99_ms = percentile_of(all, 0.99),
                        .latency_p999_ms = percentile_of(all, 0.999),
                        .latency_max_ms = {percentile_of(all, 1).value, NAN, NAN},
                        .answered_share = share(&Section::answered),
                        .exact_share = share(&Section::exact),
                        .mse = mean_of(each(&Section::squared_error)),
                        .agreement = share(&Section::agrees),
                        .approximate_agreement = share(&Section::approximate_agrees),
                        .accuracy = share(&Section::correct)};
  widen_into_order(std::array{&figures.latency_p50_ms, &figures.latency_p90_ms,
                              &figures.latency_p99_ms, &figures.latency_p999_ms});
  figures.drift.value = drift();
  return figures;
}

std::vector<StreamTally::Ratio> StreamTally::each(Ratio Section::*ratio) const {
  std::vector<Ratio> ratios(sections_.size());
  std::ranges::transform(sections_, ratios.begin(), ratio);
  return ratios;
}

Interval StreamTally::mean_of(std::span<const Ratio> sections) {
  Ratio all;
  for (const Ratio& one : sections) all = {all.part + one.part, all.whole + one.whole};
  if (all.whole == 0) return StreamFigures::none;
  const double mean = all.part / all.whole;
  if (all.whole < section_count) return {mean, NAN, NAN};

  // The variance of a ratio of sums, by the delta method.
  double squares = 0;
  for (const Ratio& one : sections) squares += std::pow(one.part - mean * one.whole, 2);
  const double margin =
      students_t * std::sqrt(squares * section_count / (section_count - 1)) / all.whole;
  return {mean, std::max(mean - margin, 0.0), mean + margin};
}

/// Woodruff's interval: that of the share of requests within the percentile, read back as times.
Interval StreamTally::percentile_of(const LatencyHistogram& all, double share) const {
  const std::optional<Duration> time = all.quantile(share);
  if (!time) return StreamFigures::none;
  std::vector<Ratio> within;
  within.reserve(sections_.size());
  for (const Section& section : sections_) {
    within.push_back({static_cast<double>(section.latencies.count_up_to(*time)),
                      static_cast<double>(section.latencies.count())});
  }
  const Interval observed = mean_of(within);
  if (std::isnan(observed.high)) return {to_ms(*time), NAN, NAN};
  // If the percentile is the longest time, all sections agree on it. Chance still has a part.
  const double chance = 1.96 * std::sqrt(share * (1 - share) / static_cast<double>(all.count()));
  const double margin = std::max(observed.high - observed.value, chance);
  return {to_ms(*time), to_ms(*all.quantile(share - margin)),
          to_ms(*all.quantile(std::min(share + margin, 1.0)))};
}

double StreamTally::drift() const {
  const std::vector<Ratio> sections = each(&Section::latency_ms);
  const double mean = mean_of(sections).value;
  LagSums sums;
  for (const Ratio& one : sections) sums.add(one.whole > 0 ? one.part / one.whole - mean : 0);
  // Sections that are within about 2% of each other have settled, whatever their order.
  return sums.squares > 4e-4 * mean * mean * section_count ? sums.products / sums.squares : 0;
}

}  // namespace laggard
