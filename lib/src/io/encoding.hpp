#pragma once

#include <string>
#include <string_view>

#include "core/memory_budget.hpp"

namespace laggard {

/// Converts a text file to UTF-8 from the encoding that ICU detects, removes its byte-order mark,
/// and turns every line ending into '\n'. `budget` must not count `bytes` yet. Throws InputError if
/// they are not text.
[[nodiscard]] std::string decode_text(std::string_view bytes, std::string_view name,
                                      MemoryBudget budget = default_max_memory());

}  // namespace laggard
