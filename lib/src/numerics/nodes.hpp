// Points of [-1, 1], in increasing order.
//
// The papers order the points from +1 down. Every curve here is symmetric, so the reverse order
// gives the same code. A point that belongs to two of these sets is bitwise equal in both.
#pragma once

#include <cstddef>
#include <vector>

namespace laggard {

/// The centres of `count` equal cells.
[[nodiscard]] std::vector<double> cell_centres(std::size_t count);

/// `count` equally spaced points, both ends included. A single point is 0.
[[nodiscard]] std::vector<double> equispaced(std::size_t count);

/// Maps t to sin(πt/2). That turns cell centres into Chebyshev points of the first kind, and
/// equispaced points into those of the second.
[[nodiscard]] std::vector<double> to_chebyshev(std::vector<double> points);

}  // namespace laggard
