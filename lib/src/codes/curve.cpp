#include "codes/curve.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "numerics/nodes.hpp"

namespace laggard {
namespace {

class CurveDecoder final : public Decoder {
 public:
  CurveDecoder(Layout layout, Curve curve, bool encoder_interpolates)
      : layout_(std::move(layout)),
        curve_(std::move(curve)),
        both_interpolate_(encoder_interpolates && curve_.interpolates) {}

  [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
    std::vector<double> knots;
    Rows values;
    values.width = replies.front().values.size();
    for (const Reply& reply : replies) {
      knots.push_back(layout_.workers[reply.task]);
      values.starts.push_back(reply.values.data());
    }

    Decoding decoding{.outputs = curve_.fit(knots, values, layout_.inputs)};
    for (const double alpha : layout_.inputs) {
      // Every worker gets a lone input itself; otherwise only a worker on the input's node does.
      const bool exact = layout_.inputs.size() == 1 ||
                         (both_interpolate_ && std::ranges::binary_search(knots, alpha));
      decoding.status.push_back(exact ? Status::exact : Status::approximate);
    }
    return decoding;
  }

 private:
  Layout layout_;
  Curve curve_;
  bool both_interpolate_;
};

}  // namespace

Layout make_layout(Nodes nodes, std::size_t inputs, std::size_t workers) {
  if (nodes == Nodes::equispaced) return {cell_centres(inputs), equispaced(workers)};
  return {to_chebyshev(cell_centres(inputs)), to_chebyshev(equispaced(workers))};
}

Encoding encode_on_curve(MatrixView inputs, Layout layout, const Curve& encoder, Curve decoder) {
  Matrix tasks = encoder.fit(layout.inputs, inputs, layout.workers);
  return {.tasks = std::move(tasks),
          .decoder = std::make_shared<CurveDecoder>(std::move(layout), std::move(decoder),
                                                    encoder.interpolates)};
}

}  // namespace laggard
