// IDX, the format of MNIST: two zero bytes, a type, a rank, and then the extents and the numbers,
// all big-endian.
#pragma once

#include <string_view>

#include "io/packed_array.hpp"

namespace laggard {

[[nodiscard]] bool is_idx(std::string_view bytes);

/// A view of the array in bytes that pass is_idx. Throws InputError.
[[nodiscard]] PackedArray parse_idx(std::string_view bytes, std::string_view name);

}  // namespace laggard
