// The schemes that send points of a curve through the inputs.
#pragma once

#include "round/scheme_description.hpp"

namespace laggard::schemes {

[[nodiscard]] SchemeDescription bacc();
[[nodiscard]] SchemeDescription letcc();
[[nodiscard]] SchemeDescription spline();
[[nodiscard]] SchemeDescription lagrange();

}  // namespace laggard::schemes
