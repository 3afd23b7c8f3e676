#pragma once

#include <string>

#include "report/study.hpp"

namespace laggard {

/// Formats aligned columns for the terminal. A column is right-aligned if most of its entries start
/// with a number, like "1.5 ms" and "-3%". Rows may be short, and the header may be empty.
[[nodiscard]] std::string to_text(const TextTable& table);

}  // namespace laggard
