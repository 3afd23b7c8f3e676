// What `laggard plan round` found, for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "experiment/planning/round_search.hpp"
#include "report/study.hpp"

namespace laggard {

/// The flags of `laggard run` for a candidate. They leave the seed and the clock open.
[[nodiscard]] std::vector<std::string> run_flags(const Candidate& candidate);
[[nodiscard]] std::string run_line(const Candidate& candidate);
/// What the search chose, as it follows --scheme.
[[nodiscard]] std::string chosen_flags(const Candidate& candidate);

/// The goal and the conditions.
[[nodiscard]] std::string round_plan_question(const RoundChoice& choice);
[[nodiscard]] std::vector<std::string> round_plan_findings(const RoundChoice& choice);
/// A row for each approach.
[[nodiscard]] TextTable leaders_table(const RoundChoice& choice);
[[nodiscard]] TextTable frontier_table(const RoundChoice& choice);

[[nodiscard]] std::string round_plan_text(const RoundChoice& choice, bool with_frontier);
[[nodiscard]] Study round_plan_study(const RoundChoice& choice);
[[nodiscard]] std::string round_plan_json(const RoundChoice& choice);
/// The same with its study, as a results.json.
[[nodiscard]] std::string round_plan_results(const RoundChoice& choice);
/// A row for each point of the frontier.
[[nodiscard]] std::string round_plan_csv(const RoundChoice& choice);

}  // namespace laggard
