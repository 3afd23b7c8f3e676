#include "experiment/sweep/old_scores.hpp"

#include <algorithm>
#include <cmath>

namespace laggard {
namespace {

/// NaN if it cannot be told. Answers that really are exact agree, which leaves the others.
double derived_approximate_agreeing(const RoundScore& round) {
  if (round.approximate == 0 || round.falsely_exact > 0) return NAN;
  return round.agreeing >= round.exact ? round.agreeing - round.exact : NAN;
}

}  // namespace

void derive_missing_fields(std::span<RoundScore> rounds, const SchemeOptions& scheme) {
  const bool one_call_a_task = scheme.grain == 1 && scheme.balance != Balance::Rule::adaptive;
  for (RoundScore& round : rounds) {
    if (std::isnan(round.work) && one_call_a_task) round.work = round.tasks_started;
    if (std::isnan(round.approximate)) {
      round.approximate = round.answered - round.exact;
      round.approximate_agreeing = derived_approximate_agreeing(round);
    }
  }
}

void drop_partial_fields(std::span<std::vector<RoundScore>> runs) {
  const auto drop_if_any = [&](double RoundScore::*field, const auto& lacks) {
    const auto has_gap = [&](const auto& rounds) { return std::ranges::any_of(rounds, lacks); };
    if (std::ranges::none_of(runs, has_gap)) return;
    for (std::vector<RoundScore>& rounds : runs) {
      for (RoundScore& round : rounds) round.*field = NAN;
    }
  };
  drop_if_any(&RoundScore::work, [](const RoundScore& round) { return std::isnan(round.work); });
  drop_if_any(&RoundScore::approximate_agreeing, [](const RoundScore& round) {
    return round.approximate > 0 && std::isnan(round.approximate_agreeing);
  });
}

}  // namespace laggard
