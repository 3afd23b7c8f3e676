#include "numerics/mirror.hpp"

#include <algorithm>
#include <vector>

#include "core/parallel.hpp"
#include "numerics/combine.hpp"

namespace laggard {
namespace {

/// A knot, and that at minus its place. If there is none, its weight is 0.
struct KnotPair {
  std::size_t knot, mirror;
  double mirror_weight;
};

std::vector<KnotPair> pair_up(std::span<const double> knots, std::span<const double> weights) {
  std::vector<KnotPair> pairs;
  for (std::size_t low = 0, end = knots.size(); low < end;) {
    const std::size_t high = end - 1;
    if (low < high && knots[high] == -knots[low]) {
      pairs.push_back({--end, low, weights[low]});
      ++low;
    } else {
      const std::size_t lone = knots[high] > -knots[low] ? --end : low++;
      pairs.push_back({lone, lone, 0});
    }
  }
  return pairs;
}

/// The weights of E and of O, with a row for each z from the last point inwards.
struct Halves {
  Halves(std::span<const double> knots, std::span<const double> weights,
         const std::vector<KnotPair>& pairs, std::span<const double> points)
      : even(Matrix::uninitialized((points.size() + 1) / 2, pairs.size())),
        odd(Matrix::uninitialized(even.rows(), even.cols())),
        scales(even.rows(), 2) {
    // A point on a knot gets that knot's value afterwards.
    const auto inverse = [](double gap) { return gap == 0 ? 0 : 1 / gap; };
    for (std::size_t i = 0; i < even.rows(); ++i) {
      const double z = points[points.size() - 1 - i];
      double at_z = 0;
      double at_minus_z = 0;
      for (std::size_t j = 0; j < pairs.size(); ++j) {
        const double p = inverse(z - knots[pairs[j].knot]);
        const double q = inverse(z + knots[pairs[j].knot]);
        const double weight = weights[pairs[j].knot];
        even(i, j) = weight * (p + q) / 2;
        odd(i, j) = weight * (p - q) / 2;
        at_z += p * weight + q * pairs[j].mirror_weight;
        at_minus_z += q * weight + p * pairs[j].mirror_weight;
      }
      scales(i, 0) = 1 / at_z;
      scales(i, 1) = 1 / at_minus_z;
    }
  }

  Matrix even;
  Matrix odd;
  /// One over the denominator at z, and over minus that at -z.
  Matrix scales;
};

}  // namespace

std::optional<Matrix> mirrored_barycentric(std::span<const double> knots,
                                           std::span<const double> knot_weights, const Rows& values,
                                           std::span<const double> points) {
  const std::vector<KnotPair> pairs = pair_up(knots, knot_weights);
  const auto mirrors = [](double a, double b) { return a == -b; };
  if (4 * pairs.size() > 3 * knots.size() ||
      !std::equal(points.begin(), points.end(), points.rbegin(), mirrors)) {
    return std::nullopt;
  }

  const Halves halves(knots, knot_weights, pairs, points);
  Rows rows;
  Addends sums;
  Addends differences;
  for (const auto& [knot, mirror, mirror_weight] : pairs) {
    rows.starts.push_back(values.starts[knot]);
    sums.push_back({values.starts[mirror], mirror_weight / knot_weights[knot]});
    differences.push_back({values.starts[mirror], -sums.back().factor});
  }

  Matrix out = Matrix::uninitialized(points.size(), values.width);
  const auto fill_columns = [&](std::size_t first, std::size_t count) {
    // So few outputs at a time that both halves are still in cache when they are joined.
    const std::size_t most = std::min<std::size_t>(halves.even.rows(), 32);
    Matrix even = Matrix::uninitialized(most, count);
    Matrix odd = Matrix::uninitialized(most, count);
    for (std::size_t top = 0; top < halves.even.rows(); top += most) {
      const std::size_t height = std::min(most, halves.even.rows() - top);
      combine_block(halves.even.view().slice(top, height), rows, sums, first, even);
      combine_block(halves.odd.view().slice(top, height), rows, differences, first, odd);
      for (std::size_t i = 0; i < height; ++i) {
        const auto join = [&](std::size_t point, double sign, double scale) {
          blend({even.row(i).data(), scale}, {odd.row(i).data(), sign * scale},
                out.row(point).subspan(first, count));
        };
        join(top + i, -1, halves.scales(top + i, 1));
        join(points.size() - 1 - top - i, 1, halves.scales(top + i, 0));
      }
    }
  };
  for_each_block(values.width, combine_block_width, knots.size() * out.values().size(),
                 fill_columns);

  for (std::size_t k = 0; k < points.size(); ++k) {
    const auto knot = std::ranges::lower_bound(knots, points[k]);
    if (knot == knots.end() || *knot != points[k]) continue;
    std::copy_n(values.starts[knot - knots.begin()], values.width, out.row(k).begin());
  }
  return out;
}

}  // namespace laggard
