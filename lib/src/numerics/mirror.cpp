#include "numerics/mirror.hpp"

#include <algorithm>
#include <vector>

#include "numerics/mirror_product.hpp"

namespace laggard {
namespace {

/// The indices of a knot at β and of its mirror image at -β. If the mirror image is not a knot,
/// `mirror_weight` is 0.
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

/// Computes the weights of E and O, with one row for each z, from the last point towards the
/// middle. With D as the barycentric denominator, the two scales are 1 / D(z) and -1 / D(-z).
MirrorProduct mirror_weights(std::span<const double> knots, std::span<const double> weights,
                             const std::vector<KnotPair>& pairs, std::span<const double> points) {
  const std::size_t half = (points.size() + 1) / 2;
  MirrorProduct product{.even = Matrix::uninitialized(half, pairs.size()),
                        .odd = Matrix::uninitialized(half, pairs.size()),
                        .scales = Matrix::uninitialized(half, 2)};
  // A point on a knot gets that knot's value afterwards.
  const auto inverse = [](double gap) { return gap == 0 ? 0 : 1 / gap; };
  for (std::size_t i = 0; i < half; ++i) {
    const double z = points[points.size() - 1 - i];
    double at_z = 0;
    double at_minus_z = 0;
    for (std::size_t j = 0; j < pairs.size(); ++j) {
      const double p = inverse(z - knots[pairs[j].knot]);
      const double q = inverse(z + knots[pairs[j].knot]);
      const double weight = weights[pairs[j].knot];
      product.even(i, j) = weight * (p + q) / 2;
      product.odd(i, j) = weight * (p - q) / 2;
      at_z += p * weight + q * pairs[j].mirror_weight;
      at_minus_z += q * weight + p * pairs[j].mirror_weight;
    }
    product.scales(i, 0) = 1 / at_z;
    product.scales(i, 1) = 1 / at_minus_z;
  }
  return product;
}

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

  MirrorProduct product = mirror_weights(knots, knot_weights, pairs, points);
  for (const auto& [knot, mirror, mirror_weight] : pairs) {
    product.pairs.push_back(
        {values.starts[knot], values.starts[mirror], mirror_weight / knot_weights[knot]});
  }
  Matrix out = Matrix::uninitialized(points.size(), values.width);
  product.write_to(out);

  for (std::size_t k = 0; k < points.size(); ++k) {
    const auto knot = std::ranges::lower_bound(knots, points[k]);
    if (knot == knots.end() || *knot != points[k]) continue;
    std::copy_n(values.starts[knot - knots.begin()], values.width, out.row(k).begin());
  }
  return out;
}

}  // namespace laggard
