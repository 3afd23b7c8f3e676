#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "io/array.hpp"

namespace laggard {

/// Prepares 28x28 or 32x32 images, flattened or not, in the same way as LeNet-5's training data.
/// They are zero-padded to 32x32, and divided by 255 if they are raw pixels (integers from 0 to
/// 255, some of them above 1).
///
/// The scale is chosen once for the whole array, so a dark image is scaled like all the others. If
/// the pixels are not raw, 28x28 images must lie in [0, 1], while 32x32 images are used unchanged
/// because they may be coded inputs. Throws InputError; `name` identifies the array in messages.
[[nodiscard]] Matrix lenet5_inputs(const Array& images, std::string_view name,
                                   std::uint64_t max_memory);

/// A warning if prepared images are far from filling [0, 1], on which the network was trained.
[[nodiscard]] std::vector<std::string> pixel_warnings(MatrixView inputs, std::string_view name);

}  // namespace laggard
