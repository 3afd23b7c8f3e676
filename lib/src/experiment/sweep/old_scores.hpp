// Scores from the checkpoints of version 0.1.0, which lack `work`, `approximate` and
// `approximate_agreeing`.
#pragma once

#include <span>
#include <vector>

#include "experiment/run/score.hpp"
#include "round/scheme_options.hpp"

namespace laggard {

/// Works out each missing field of a run's rounds from their other fields, where those suffice.
void derive_missing_fields(std::span<RoundScore> rounds, const SchemeOptions& scheme);

/// If any round of these runs still lacks a field, removes it from them all, so that no figure or
/// interval rests on only some of the rounds.
void drop_partial_fields(std::span<std::vector<RoundScore>> runs);

}  // namespace laggard
