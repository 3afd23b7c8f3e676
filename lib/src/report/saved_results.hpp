// A results.json that is read back, of a sweep or of a study.
#pragma once

#include <filesystem>
#include <string>

namespace laggard {

inline constexpr int results_schema = 1;

/// Returns the file's JSON text. Throws InputError if the report page cannot draw it, or if it has
/// a later format version.
[[nodiscard]] std::string read_results_json(const std::filesystem::path& path);

}  // namespace laggard
