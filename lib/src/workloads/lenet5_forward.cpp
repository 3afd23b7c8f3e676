// Feature maps are stored by (y, x, channel). Every multiply-add then takes one input, broadcast,
// and a vector of its weights, so the same code serves vectors of any length.
#include "workloads/lenet5_forward.hpp"

#include <laggard/workloads/lenet5.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/lenet5_forward.cpp"
#include <hwy/foreach_target.h>  // Must precede the other Highway headers.

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace laggard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// `Side` x `Side` pixels of `Depth` numbers each, padding included.
template <std::size_t Side, std::size_t Depth>
struct FeatureMap {
  static constexpr std::size_t side = Side;
  static constexpr std::size_t right = Depth;
  static constexpr std::size_t down = Side * Depth;

  alignas(64) float values[Side * Side * Depth];
};

template <class D, class V = hn::Vec<D>>
HWY_INLINE V activate(D d, Activation activation, V x) {
  // Max(x, 0) would turn NaN into 0 on x86, and a broken input into a plausible answer.
  if (activation == Activation::relu) return hn::IfThenZeroElse(hn::Lt(x, hn::Zero(d)), x);
  return hn::Tanh(d, x);
}

/// Adds one weighted input to each of the four sums of a 2x2 pooling window. `input` points to the
/// input of the top-left sum.
template <class Map, class D, class V = hn::Vec<D>>
HWY_INLINE void accumulate(D d, const float* input, V weights, V& nw, V& ne, V& sw, V& se) {
  nw = hn::MulAdd(hn::Set(d, input[0]), weights, nw);
  ne = hn::MulAdd(hn::Set(d, input[Map::right]), weights, ne);
  sw = hn::MulAdd(hn::Set(d, input[Map::down]), weights, sw);
  se = hn::MulAdd(hn::Set(d, input[Map::down + Map::right]), weights, se);
}

/// The mean activation of a pooling window.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V pool(D d, Activation activation, V nw, V ne, V sw, V se) {
  const V north = hn::Add(activate(d, activation, nw), activate(d, activation, ne));
  const V south = hn::Add(activate(d, activation, sw), activate(d, activation, se));
  return hn::Mul(hn::Add(north, south), hn::Set(d, 0.25F));
}

/// Convolution, activation and 2x2 average pooling, fused so that the sums stay in registers.
///
/// It processes two pooling windows at a time, because eight independent sums hide the latency of a
/// multiply-add. The sums are separate variables because scalable vectors cannot be array elements.
template <class Layer, class Map>
auto convolve_and_pool(const Layer& layer, Activation activation, const Map& in) {
  using Pooled = FeatureMap<(Map::side - Layer::side + 1) / 2, Layer::padded_outputs>;
  constexpr std::size_t windows = Pooled::side * Pooled::side;
  const auto corner = [](std::size_t window) {
    return 2 * (window / Pooled::side * Map::down + window % Pooled::side * Map::right);
  };
  const hn::CappedTag<float, Layer::block> d;

  Pooled out;
  for (std::size_t a = 0; a < windows; a += 2) {
    // If the number of windows is odd, the last one is computed twice.
    const std::size_t b = HWY_MIN(a + 1, windows - 1);
    for (std::size_t output = 0; output < Layer::padded_outputs; output += hn::Lanes(d)) {
      const auto bias = hn::Load(d, layer.biases + output);
      auto a0 = bias, a1 = bias, a2 = bias, a3 = bias;
      auto b0 = bias, b1 = bias, b2 = bias, b3 = bias;
      const auto* row = layer.weights;
      for (std::size_t y = 0; y < Layer::side; ++y) {
        for (std::size_t x = 0; x < Layer::side; ++x) {
          const float* pixel = in.values + y * Map::down + x * Map::right;
          for (std::size_t channel = 0; channel < Layer::channels; ++channel) {
            const auto weights = hn::Load(d, *row++ + output);
            accumulate<Map>(d, pixel + corner(a) + channel, weights, a0, a1, a2, a3);
            accumulate<Map>(d, pixel + corner(b) + channel, weights, b0, b1, b2, b3);
          }
        }
      }
      float* pooled = out.values + output;
      hn::Store(pool(d, activation, a0, a1, a2, a3), d, pooled + a * Pooled::right);
      hn::Store(pool(d, activation, b0, b1, b2, b3), d, pooled + b * Pooled::right);
    }
  }
  return out;
}

/// A dense layer, computed four vectors of outputs at a time. Unrolling further would not help:
/// loading the weights is the bottleneck, as each is used once and they do not fit in the L1 cache.
template <class Layer, class Map>
auto dense(const Layer& layer, const Map& in) {
  static_assert(Map::side == Layer::side && (Map::side == 1 || Map::right == Layer::channels),
                "the inputs must be contiguous");
  const hn::CappedTag<float, Layer::block / 4> d;
  const std::size_t lanes = hn::Lanes(d);

  FeatureMap<1, Layer::padded_outputs> out;
  for (std::size_t output = 0; output < Layer::padded_outputs; output += 4 * lanes) {
    auto s0 = hn::Load(d, layer.biases + output);
    auto s1 = hn::Load(d, layer.biases + output + lanes);
    auto s2 = hn::Load(d, layer.biases + output + 2 * lanes);
    auto s3 = hn::Load(d, layer.biases + output + 3 * lanes);
    for (std::size_t i = 0; i < Layer::inputs; ++i) {
      const auto input = hn::Set(d, in.values[i]);
      const float* weights = layer.weights[i] + output;
      s0 = hn::MulAdd(input, hn::Load(d, weights), s0);
      s1 = hn::MulAdd(input, hn::Load(d, weights + lanes), s1);
      s2 = hn::MulAdd(input, hn::Load(d, weights + 2 * lanes), s2);
      s3 = hn::MulAdd(input, hn::Load(d, weights + 3 * lanes), s3);
    }
    hn::Store(s0, d, out.values + output);
    hn::Store(s1, d, out.values + output + lanes);
    hn::Store(s2, d, out.values + output + 2 * lanes);
    hn::Store(s3, d, out.values + output + 3 * lanes);
  }
  return out;
}

template <std::size_t Depth>
FeatureMap<1, Depth> activated(Activation activation, const FeatureMap<1, Depth>& in) {
  static_assert(Depth % 16 == 0);
  const hn::CappedTag<float, 16> d;

  FeatureMap<1, Depth> out;
  for (std::size_t i = 0; i < Depth; i += hn::Lanes(d)) {
    hn::Store(activate(d, activation, hn::Load(d, in.values + i)), d, out.values + i);
  }
  return out;
}

void forward(const Lenet5Weights& weights, const double* image, double* logits) {
  FeatureMap<32, 1> input;
  for (std::size_t i = 0; i < Lenet5::input_width; ++i) {
    input.values[i] = static_cast<float>(image[i]);
  }
  // The variables are named after the layers in LeCun et al., 1998.
  const Activation activation = weights.activation;
  const auto s2 = convolve_and_pool(weights.conv1, activation, input);
  const auto s4 = convolve_and_pool(weights.conv2, activation, s2);
  const auto c5 = activated(activation, dense(weights.dense1, s4));
  const auto f6 = activated(activation, dense(weights.dense2, c5));
  const auto output = dense(weights.dense3, f6);
  for (std::size_t i = 0; i < Lenet5::output_width; ++i) logits[i] = output.values[i];
}

}  // namespace
}  // namespace laggard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laggard {

HWY_EXPORT(forward);

void lenet5_forward(const Lenet5Weights& weights, const double* image, double* logits) {
  HWY_DYNAMIC_DISPATCH(forward)(weights, image, logits);
}

}  // namespace laggard
#endif
