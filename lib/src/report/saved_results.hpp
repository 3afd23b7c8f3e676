// A results.json that is read back, of a sweep or of a study.
#pragma once

#include <filesystem>
#include <string>

namespace laggard {

inline constexpr int results_schema = 1;

/// Its text. Throws InputError if the page cannot draw it, or it is of a later version.
[[nodiscard]] std::string read_results_json(const std::filesystem::path& path);

}  // namespace laggard
