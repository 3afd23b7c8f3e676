// The content of an input, before anything is known about its format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace laggard {

/// All of a file or a pipe, gunzipped if it is gzipped. Throws InputError.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path, std::uint64_t max_memory);

[[nodiscard]] inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

/// The content of every member of a gzip stream; messages call it `name`. Throws InputError.
[[nodiscard]] std::string gunzip(std::string_view bytes, std::string_view name,
                                 std::uint64_t max_memory);

}  // namespace laggard
