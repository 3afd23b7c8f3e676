#pragma once

#include "round/scheme_description.hpp"

namespace laggard {

[[nodiscard]] SchemeDescription letcc_scheme();

}  // namespace laggard
