#pragma once

#include <cstdint>

#include <laggard/core/matrix.hpp>

/// Standard normal entries.
laggard::Matrix random_matrix(std::size_t rows, std::size_t cols, std::uint64_t seed);

/// The largest difference between entries; infinite if the shapes differ or an entry is NaN.
double distance(laggard::MatrixView a, laggard::MatrixView b);
