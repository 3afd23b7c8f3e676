// IDX, the format of MNIST: two zero bytes, a type, a rank, and then the extents and the numbers,
// all big-endian.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/array.hpp"

namespace laggard {

[[nodiscard]] bool is_idx(std::string_view bytes);

/// The array in bytes that pass is_idx. Throws InputError.
[[nodiscard]] Array parse_idx(std::string_view bytes, std::string_view name,
                              std::uint64_t max_memory);

}  // namespace laggard
