#include "workloads/lenet5_reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace {

/// Square planes, one per channel, as in PyTorch.
struct Planes {
  int channels;
  int side;
  std::vector<double> values;

  [[nodiscard]] double at(int channel, int y, int x) const {
    return values[(channel * side + y) * side + x];
  }
};

/// Consumes the layer's parameters. A dense layer is a convolution whose kernel covers its input.
Planes convolve(const Planes& in, int channels, int kernel, const float*& parameters) {
  const int fan_in = in.channels * kernel * kernel;
  const float* biases = parameters + channels * fan_in;
  Planes out{channels, in.side - kernel + 1, {}};
  for (int channel = 0; channel < channels; ++channel) {
    for (int pixel = 0; pixel < out.side * out.side; ++pixel) {
      double sum = biases[channel];
      for (int i = 0; i < fan_in; ++i) {
        const int y = pixel / out.side + i / kernel % kernel;
        const int x = pixel % out.side + i % kernel;
        sum += parameters[channel * fan_in + i] * in.at(i / (kernel * kernel), y, x);
      }
      out.values.push_back(sum);
    }
  }
  parameters = biases + channels;
  return out;
}

Planes pool(const Planes& in) {
  Planes out{in.channels, in.side / 2, {}};
  for (int c = 0; c < in.channels; ++c) {
    for (int y = 0; y < in.side; y += 2) {
      for (int x = 0; x < in.side; x += 2) {
        const double north = in.at(c, y, x) + in.at(c, y, x + 1);
        const double south = in.at(c, y + 1, x) + in.at(c, y + 1, x + 1);
        out.values.push_back((north + south) / 4);
      }
    }
  }
  return out;
}

}  // namespace

std::vector<double> reference_lenet5(std::string_view weights_file, std::span<const double> image) {
  static_assert(std::endian::native == std::endian::little);
  const bool relu = weights_file[12] == 1;
  const std::string_view body = weights_file.substr(16);
  std::vector<float> parameters(body.size() / sizeof(float));
  std::memcpy(parameters.data(), body.data(), body.size());

  const float* next = parameters.data();
  const auto layer = [&](const Planes& in, int channels, int kernel) {
    Planes out = convolve(in, channels, kernel, next);
    for (double& value : out.values) value = relu ? std::max(value, 0.0) : std::tanh(value);
    return out;
  };
  const Planes input{1, 32, {image.begin(), image.end()}};
  const Planes features = pool(layer(pool(layer(input, 6, 5)), 16, 5));
  return convolve(layer(layer(features, 120, 5), 84, 1), 10, 1, next).values;
}
