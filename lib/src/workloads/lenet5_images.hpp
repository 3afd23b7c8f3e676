#pragma once

#include <cstdint>
#include <string_view>

#include <laggard/core/matrix.hpp>

#include "io/array.hpp"

namespace laggard {

/// 28x28 or 32x32 images, flattened or not, as LeNet-5 saw them in training: zero-padded to 32x32,
/// and divided by 255 if they are raw pixels (whole numbers from 0 to 255, some of them over 1).
///
/// The scale is decided once for the whole array, so a dark image is treated like its neighbours.
/// Other 28x28 data must lie in [0, 1]; other 32x32 data may be coded, and is taken as it stands.
/// Throws InputError; messages call the array `name`.
[[nodiscard]] Matrix lenet5_inputs(const Array& images, std::string_view name,
                                   std::uint64_t max_memory);

}  // namespace laggard
