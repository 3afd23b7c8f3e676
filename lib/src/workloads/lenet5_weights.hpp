// LeNet-5's parameters, laid out for the forward pass. docs/lenet5.md has the file format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace laggard {

/// The values are those of the weights file.
enum class Activation : std::uint32_t { tanh = 0, relu = 1 };

/// An affine map from `Side` x `Side` pixels of `Channels` numbers each to `Outputs` numbers. A
/// convolution slides it over an image, and a dense layer applies it once.
///
/// SIMD vectors run along the outputs, which are zero-padded to a multiple of `Block`. The kernels
/// therefore need no remainder loop and no sum across lanes.
template <std::size_t Side, std::size_t Channels, std::size_t Outputs, std::size_t Block>
struct Lenet5Layer {
  static constexpr std::size_t side = Side;
  static constexpr std::size_t channels = Channels;
  static constexpr std::size_t inputs = Side * Side * Channels;
  static constexpr std::size_t outputs = Outputs;
  static constexpr std::size_t block = Block;
  static constexpr std::size_t padded_outputs = (Outputs + Block - 1) / Block * Block;
  /// The number of weights and biases, not counting the padding.
  static constexpr std::size_t parameters = (inputs + 1) * Outputs;

  /// The weights of input (y, x, channel) are in row (y * Side + x) * Channels + channel.
  alignas(64) float weights[inputs][padded_outputs];
  alignas(64) float biases[padded_outputs];
};

struct Lenet5Weights {
  Lenet5Layer<5, 1, 6, 8> conv1;
  Lenet5Layer<5, 6, 16, 16> conv2;
  Lenet5Layer<5, 16, 120, 32> dense1;
  Lenet5Layer<1, 120, 84, 32> dense2;
  Lenet5Layer<1, 84, 10, 32> dense3;
  Activation activation;
};

/// Parses the bytes of a weights file. `name` identifies it in error messages. Throws InputError.
[[nodiscard]] std::shared_ptr<const Lenet5Weights> parse_lenet5_weights(std::string_view bytes,
                                                                        std::string_view name);

}  // namespace laggard
