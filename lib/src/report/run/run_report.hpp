// Finished runs as text, JSON and CSV.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiment/run/run.hpp"

namespace laggard {

class OutputFile;

/// The scenario, then a table with a column for each run. The runs differ only in their schemes.
[[nodiscard]] std::string runs_table(std::span<const Run> runs);

/// The object that `laggard run --json` prints.
[[nodiscard]] std::string run_json(const Run& run);
/// The object that `laggard compare --json` prints.
[[nodiscard]] std::string runs_json(std::span<const Run> runs);

/// A row per round.
void write_records(OutputFile& file, std::span<const RoundScore> rounds, Clock clock);

[[nodiscard]] std::vector<std::string> warnings_of(const Run& run);

}  // namespace laggard
