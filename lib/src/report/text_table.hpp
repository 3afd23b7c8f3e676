#pragma once

#include <string>

#include "report/study.hpp"

namespace laggard {

/// Aligned columns for the terminal. A column goes to the right if most of its entries start as a
/// number does, as "1.5 ms" and "-3%" do. Rows may be short, and the header empty.
[[nodiscard]] std::string to_text(const TextTable& table);

}  // namespace laggard
