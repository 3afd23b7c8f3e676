// Which part of a JSON file holds the latencies.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/json_table.hpp"

namespace laggard {

/// A table with a row for each latency. These are at the key `choice` if it is not empty, or else
/// where a known tool puts them, or else at the keys that are named like times. Throws InputError.
[[nodiscard]] JsonTable read_json_trace(std::string_view text, std::string_view name,
                                        std::string_view choice, std::uint64_t max_memory);

}  // namespace laggard
