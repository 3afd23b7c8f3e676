#include "codes/curve.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "codes/curve_error.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "numerics/cubic_spline.hpp"
#include "numerics/nodes.hpp"

namespace laggard {

Decoding CurveDecoder::decode(std::span<const Reply> replies) const {
  const std::vector<double>& points = nodes_.inputs;
  const auto [knots, values] = place_replies(replies, nodes_);
  Decoding decoding{decoder_.fit(knots, values, points),
                    std::vector(points.size(), Status::approximate)};
  if (decoder_.estimates)
    decoding.estimated_errors = estimate_curve_errors(decoder_, knots, values, points);

  // With a single input, every worker computes that input, so any reply is exact. Otherwise an
  // input is exact only if a worker on its node replied.
  const bool interpolates = encoder_.interpolates && decoder_.interpolates;
  for (std::size_t k = 0, i = 0; k < points.size(); ++k) {
    while (i + 1 < knots.size() && knots[i] < points[k]) ++i;
    const bool on_node = interpolates && knots[i] == points[k];
    if (on_node) std::ranges::copy(replies[i].values, decoding.outputs.row(k).begin());
    if (!on_node && points.size() > 1) continue;
    decoding.status[k] = Status::exact;
    if (decoder_.estimates) decoding.estimated_errors[k] = 0;
  }
  return decoding;
}

Matrix CurveDecoder::encoder_at(MatrixView inputs, std::span<const double> points) const {
  return encoder_.fit(nodes_.inputs, inputs, points);
}

Matrix CurveDecoder::decoder_at(std::span<const Reply> replies,
                                std::span<const double> points) const {
  const auto [knots, values] = place_replies(replies, nodes_);
  return decoder_.fit(knots, values, points);
}

Curve cubic_curve(double lambda) {
  return {.fit = [lambda](auto knots, const Rows& values,
                          auto points) { return cubic_spline(knots, values, lambda, points); },
          .interpolates = lambda == 0,
          .order = 4};
}

CurveNodes place_nodes(Nodes kind, std::size_t inputs, std::size_t workers) {
  if (kind == Nodes::chebyshev) {
    return {to_chebyshev(cell_centres(inputs)), to_chebyshev(equispaced(workers))};
  }
  CurveNodes nodes{cell_centres(inputs), equispaced(workers)};
  if (kind == Nodes::systematic) {
    const std::size_t gaps = std::max<std::size_t>(inputs, 2) - 1;
    for (std::size_t k = 0; k < inputs; ++k)
      nodes.inputs[k] = nodes.workers[(k * (workers - 1) + gaps / 2) / gaps];
  }
  return nodes;
}

void check_nodes(Nodes nodes, std::size_t points, std::size_t workers) {
  require(nodes != Nodes::systematic || workers >= points,
          "systematic nodes need a worker for each input, but there are {} points and {}", points,
          counted(workers, "worker"));
}

std::pair<std::vector<double>, Rows> place_replies(std::span<const Reply> replies,
                                                   const CurveNodes& nodes) {
  std::vector<double> knots(replies.size());
  Rows values;
  values.starts.resize(replies.size());
  values.width = replies.front().values.size();
  for (std::size_t i = 0; i < replies.size(); ++i) {
    knots[i] = nodes.workers[replies[i].task];
    values.starts[i] = replies[i].values.data();
  }
  return {std::move(knots), std::move(values)};
}

Encoding encode_on_curve(MatrixView inputs, CurveNodes nodes, const Curve& encoder, Curve decoder) {
  auto curves = std::make_shared<CurveDecoder>(std::move(nodes), encoder, std::move(decoder));
  return {.tasks = curves->encoder_at(inputs, curves->nodes().workers), .decoder = curves};
}

}  // namespace laggard
