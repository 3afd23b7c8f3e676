// The schemes that send the inputs themselves.
#pragma once

#include "round/scheme_description.hpp"

namespace laggard::schemes {

[[nodiscard]] SchemeDescription uncoded();
[[nodiscard]] SchemeDescription replicate();
[[nodiscard]] SchemeDescription hedged();
[[nodiscard]] SchemeDescription kriging();

}  // namespace laggard::schemes
