// NumPy's NPY: a magic string, a version, a Python dictionary that describes the array, and then
// the numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "io/array.hpp"

namespace laggard {

[[nodiscard]] bool is_npy(std::string_view bytes);

/// The array in bytes that pass is_npy. Throws InputError.
[[nodiscard]] Array parse_npy(std::string_view bytes, std::string_view name,
                              std::uint64_t max_memory);

/// What comes before this machine's doubles, in C order, in an NPY file of this shape.
[[nodiscard]] std::string npy_header(std::span<const std::size_t> shape);

}  // namespace laggard
