#include "experiment/run/bootstrap.hpp"

#include <algorithm>
#include <iterator>

#include "core/purpose.hpp"
#include "experiment/moments.hpp"
#include "experiment/run/metrics.hpp"

namespace laggard {
namespace {

/// One metric of some rounds, laid out so that a resampling costs one pass and no sorting.
class Resampled {
 public:
  Resampled(const Metric& metric, std::span<const RoundScore> rounds) : metric_(metric) {
    terms_.reserve(rounds.size());
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      if (std::isnan(rounds[i].*metric.field)) continue;
      const auto [part, whole] = metric.term(rounds[i]);
      terms_.push_back({i, part, whole});
    }
    if (metric.kind == Metric::Kind::percentile) std::ranges::sort(terms_, {}, &Term::part);
  }

  /// The metric if round i had occurred `counts[i]` times.
  double operator()(const std::vector<double>& counts) const {
    double part = 0;
    double whole = 0;
    for (const Term& term : terms_) {
      if (counts[term.round] == 0) continue;  // the part may be infinite
      part += counts[term.round] * term.part;
      whole += counts[term.round] * term.whole;
    }
    if (whole == 0) return std::nan("");
    if (metric_.kind != Metric::Kind::percentile) return part / whole;

    auto term = terms_.begin();
    for (double rank = nearest_rank(metric_.share, whole); (rank -= counts[term->round]) > 0;)
      ++term;
    return term->part;
  }

 private:
  struct Term {
    std::size_t round;
    double part;
    double whole;
  };

  const Metric& metric_;
  std::vector<Term> terms_;
};

}  // namespace

Interval interval(double value, std::span<const double> replicates) {
  std::vector<double> known;
  std::ranges::copy_if(replicates, std::back_inserter(known),
                       [](double x) { return !std::isnan(x); });
  return {value, percentile(known, (1 - confidence) / 2), percentile(known, (1 + confidence) / 2)};
}

double autocorrelation_time(std::span<const RoundScore> rounds) {
  const double mean = metric("latency_mean_ms")(rounds);
  LagSums sums;
  for (const RoundScore& round : rounds) sums.add(round.latency_ms - mean);
  // If all latencies are equal, their deviations from the mean are only rounding errors.
  const bool varies = sums.squares > 1e-18 * mean * mean * static_cast<double>(rounds.size());
  const double correlation = varies ? std::max(sums.products / sums.squares, 0.0) : 0;
  return (1 + correlation) / (1 - correlation);
}

std::size_t block_length(std::span<const RoundScore> rounds) {
  const double longest = static_cast<double>(rounds.size()) / 4;
  return std::max(block_length(rounds.size()),
                  static_cast<std::size_t>(std::min(2 * autocorrelation_time(rounds), longest)));
}

Matrix bootstrap(std::span<const std::vector<RoundScore>> runs, std::size_t block,
                 std::uint64_t seed) {
  Matrix replicates(all_metrics().size(), replicate_count);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    std::vector<Resampled> metrics;
    for (const Metric& metric : all_metrics()) metrics.emplace_back(metric, runs[run]);

    std::vector<double> counts(runs[run].size());
    for (std::size_t b = run; b < replicate_count; b += runs.size()) {
      RandomStream random(seed, Purpose::bootstrap, b);
      std::ranges::fill(counts, 0);
      draw_blocks(random, counts.size(), block, [&](std::size_t round) { ++counts[round]; });
      for (std::size_t m = 0; m < metrics.size(); ++m) replicates(m, b) = metrics[m](counts);
    }
  }
  return replicates;
}

}  // namespace laggard
