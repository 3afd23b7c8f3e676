// The schemes whose spare workers run a second model.
#pragma once

#include "round/scheme_description.hpp"

namespace laggard {

[[nodiscard]] SchemeDescription backup_scheme();
[[nodiscard]] SchemeDescription parity_scheme();

}  // namespace laggard
