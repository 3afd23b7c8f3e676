#include <laggard/codes/lagrange.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>

#include "codes/curve.hpp"
#include "core/require.hpp"
#include "numerics/barycentric.hpp"
#include "numerics/combine.hpp"
#include "numerics/dense.hpp"

namespace laggard {
namespace {

/// The first `count` Chebyshev polynomials, a row for each point. On these nodes they are nearly
/// orthogonal, where powers of t would be nearly parallel.
Matrix chebyshev_basis(std::span<const double> points, std::size_t count) {
  Matrix basis(points.size(), count, 1);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 1; j < count; ++j) {
      basis(i, j) = j == 1 ? points[i] : 2 * points[i] * basis(i, j - 1) - basis(i, j - 2);
    }
  }
  return basis;
}

class LagrangeDecoder final : public Decoder {
 public:
  LagrangeDecoder(CurveNodes nodes, std::size_t threshold,
                  std::shared_ptr<const Decoder> approximate)
      : nodes_(std::move(nodes)), threshold_(threshold), approximate_(std::move(approximate)) {}

  [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
    if (replies.size() < threshold_) return approximate_->decode(replies);
    const auto [knots, values] = place_replies(replies, nodes_);
    const Matrix weights = least_norm_weights(chebyshev_basis(knots, threshold_),
                                              chebyshev_basis(nodes_.inputs, threshold_));
    Decoding decoding{.outputs = combine(weights, values)};

    double size = 0;
    for (const Reply& reply : replies) {
      size +=
          std::inner_product(reply.values.begin(), reply.values.end(), reply.values.begin(), 0.0) /
          static_cast<double>(replies.size() * values.width);
    }
    for (std::size_t k = 0; k < weights.rows(); ++k) {
      // Each reply has a rounding error of a few epsilon, which is amplified by the Euclidean norm
      // of the weights.
      constexpr double reply_error = 4 * std::numeric_limits<double>::epsilon();
      const auto row = weights.row(k);
      const double relative =
          reply_error * std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
      decoding.status.push_back(relative <= 1e-10 ? Status::exact : Status::approximate);
      decoding.estimated_errors.push_back(relative * relative * size);
    }
    if (std::ranges::count(decoding.status, Status::approximate) > 0) {
      keep_better(decoding, approximate_->decode(replies));
    }
    return decoding;
  }

 private:
  static void keep_better(Decoding& decoding, const Decoding& other) {
    for (std::size_t k = 0; k < other.status.size(); ++k) {
      if (other.estimated_errors[k] >= decoding.estimated_errors[k]) continue;
      std::ranges::copy(other.outputs.row(k), decoding.outputs.row(k).begin());
      decoding.estimated_errors[k] = other.estimated_errors[k];
      if (other.status[k] == Status::exact) decoding.status[k] = Status::exact;
    }
  }

  CurveNodes nodes_;
  std::size_t threshold_;
  std::shared_ptr<const Decoder> approximate_;
};

}  // namespace

Lagrange::Lagrange(const Options& options)
    : Code(options.points, options.workers), degree_(options.degree) {
  constexpr std::size_t most = 1024;
  require(degree_ >= 1, "lagrange needs the degree of the polynomial f, which is 1 or more");
  require(degree_ <= most && threshold() <= most,
          "{} points of degree {} put the recovery threshold over {}; use fewer points", points(),
          degree_, most);
}

Encoding Lagrange::encode_batch(MatrixView inputs) const {
  const CurveNodes nodes = place_nodes(Nodes::chebyshev, inputs.rows(), workers());
  const std::size_t threshold = (inputs.rows() - 1) * degree_ + 1;
  Encoding encoding = encode_on_curve(inputs, nodes, {.fit = chebyshev_polynomial}, cubic_curve(0));
  encoding.decoder =
      std::make_shared<LagrangeDecoder>(nodes, threshold, std::move(encoding.decoder));
  encoding.quorum = {.replies = threshold, .verify = true};
  return encoding;
}

}  // namespace laggard
