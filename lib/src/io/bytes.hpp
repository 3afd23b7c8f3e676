// Reads the raw bytes of an input, whatever its format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/memory_budget.hpp"

namespace laggard {

/// Reads a whole file or pipe, and decompresses it if it is gzipped. Throws InputError.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path, MemoryBudget budget);

[[nodiscard]] inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

/// Decompresses a gzip stream, which may have several members. `name` identifies the stream in
/// error messages, and `budget` must not count it yet. Throws InputError.
[[nodiscard]] std::string gunzip(std::string_view bytes, std::string_view name,
                                 MemoryBudget budget);

}  // namespace laggard
