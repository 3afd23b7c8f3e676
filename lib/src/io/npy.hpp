// NumPy's NPY: a magic string, a version, a Python dictionary that describes the array, and then
// the numbers.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "io/packed_array.hpp"

namespace laggard {

[[nodiscard]] bool is_npy(std::string_view bytes);

/// A view of the array in bytes that pass is_npy. Throws InputError.
[[nodiscard]] PackedArray parse_npy(std::string_view bytes, std::string_view name);

/// The header of an NPY file of this shape that holds native-endian doubles in C order.
[[nodiscard]] std::string npy_header(std::span<const std::size_t> shape);

}  // namespace laggard
