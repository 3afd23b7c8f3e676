#include <laggard/codes/letcc.hpp>

#include "codes/curve.hpp"
#include "core/require.hpp"
#include "numerics/cubic_spline.hpp"

namespace laggard {
namespace {

Curve smoothing_spline(double lambda) {
  return {.fit = [lambda](auto knots, const Rows& values,
                          auto points) { return cubic_spline(knots, values, lambda, points); },
          .interpolates = lambda == 0};
}

}  // namespace

Letcc::Letcc(const Options& options) : Code(options.points, options.workers), options_(options) {
  require(options.lambda_enc >= 0, "lambda-enc must be 0 or more, not {}", options.lambda_enc);
  require(options.lambda_dec >= 0, "lambda-dec must be 0 or more, not {}", options.lambda_dec);
}

Encoding Letcc::encode_batch(MatrixView inputs) const {
  return encode_on_curve(inputs, make_layout(options_.nodes, inputs.rows(), workers()),
                         smoothing_spline(options_.lambda_enc),
                         smoothing_spline(options_.lambda_dec));
}

}  // namespace laggard
