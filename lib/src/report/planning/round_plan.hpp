// What `laggard plan round` found, for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "experiment/planning/round_search.hpp"
#include "report/study.hpp"

namespace laggard {

/// The flags of `laggard run` for a candidate, except for the seed and the clock.
[[nodiscard]] std::vector<std::string> run_flags(const Candidate& candidate);
[[nodiscard]] std::string run_line(const Candidate& candidate);
/// The scheme and options that the search chose, as they would be written after --scheme.
[[nodiscard]] std::string chosen_flags(const Candidate& candidate);

/// The goal and the conditions.
[[nodiscard]] std::string round_plan_question(const RoundChoice& choice);
[[nodiscard]] std::vector<std::string> round_plan_findings(const RoundChoice& choice);
/// A row for each approach.
[[nodiscard]] TextTable leaders_table(const RoundChoice& choice);
[[nodiscard]] TextTable frontier_table(const RoundChoice& choice);

[[nodiscard]] std::string plan_text(const RoundChoice& choice, bool with_frontier = false);
[[nodiscard]] Study round_plan_study(const RoundChoice& choice);
[[nodiscard]] std::string round_plan_json(const RoundChoice& choice);
/// The same JSON with the study added, in the format of results.json.
[[nodiscard]] std::string results_json(const RoundChoice& choice);
/// A row for each point of the frontier.
[[nodiscard]] std::string results_csv(const RoundChoice& choice);

}  // namespace laggard
