// A sweep's results as files.
#pragma once

#include <filesystem>
#include <string>

#include "experiment/sweep/results.hpp"

namespace laggard {

inline constexpr int results_schema = 1;

/// All that the report draws from.
[[nodiscard]] std::string results_json(const Results& results);

/// A row per cell.
[[nodiscard]] std::string results_csv(const Results& results);

/// The text of a sweep's or a study's results.json. Throws InputError if it is none, or of a later
/// version.
[[nodiscard]] std::string read_results_json(const std::filesystem::path& path);

}  // namespace laggard
