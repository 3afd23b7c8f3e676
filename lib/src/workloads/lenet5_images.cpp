#include "workloads/lenet5_images.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/limits.hpp"
#include "core/require.hpp"

namespace laggard {
namespace {

constexpr std::size_t mnist_side = 28;
constexpr std::size_t input_side = 32;
constexpr double raw_white = 255;

std::size_t image_side(const Array& images, std::string_view name) {
  // Dimensions of 1 are the channel, which PyTorch puts first and Keras last.
  std::vector<std::size_t> dimensions = images.shape;
  if (!dimensions.empty()) dimensions.erase(dimensions.begin());
  std::erase(dimensions, 1);
  for (const std::size_t side : {mnist_side, input_side}) {
    if (dimensions == std::vector{side, side} || dimensions == std::vector{side * side}) {
      return side;
    }
  }
  refuse(
      "{} has shape ({}), but LeNet-5 takes N grey images and no labels; save them as "
      "(N, 28, 28), (N, 784), (N, 32, 32) or (N, 1024)",
      name, fmt::join(images.shape, ", "));
}

bool is_scaled(double pixel) { return pixel >= 0 && pixel <= 1; }
bool is_raw(double pixel) { return pixel >= 0 && pixel <= raw_white && pixel == std::floor(pixel); }

/// The pixel value that the network should see as 1.
double white_level(std::span<const double> pixels, std::size_t side, std::string_view name) {
  if (std::ranges::all_of(pixels, is_scaled)) return 1;
  if (std::ranges::all_of(pixels, is_raw)) return raw_white;
  if (side == input_side) return 1;
  const auto [lowest, highest] = std::ranges::minmax(pixels);
  refuse(
      "{} has pixels from {:g} to {:g} that are not all whole numbers from 0 to 255, so their "
      "scale is unknown; scale them to [0, 1], or pad them to 32x32 to use them as they are",
      name, lowest, highest);
}

}  // namespace

Matrix lenet5_inputs(const Array& images, std::string_view name, std::uint64_t max_memory) {
  const Matrix& pixels = images.values;
  const std::size_t side = image_side(images, name);
  const double white = white_level(pixels.values(), side, name);
  check_memory(name,
               images.bytes() + bytes_of(pixels.rows(), input_side * input_side * sizeof(double)),
               max_memory);

  const std::size_t margin = (input_side - side) / 2;
  Matrix inputs(pixels.rows(), input_side * input_side);
  for (std::size_t image = 0; image < pixels.rows(); ++image) {
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t x = 0; x < side; ++x) {
        inputs(image, (margin + y) * input_side + margin + x) = pixels(image, y * side + x) / white;
      }
    }
  }
  return inputs;
}

std::vector<std::string> pixel_warnings(MatrixView inputs, std::string_view name) {
  // Resampling overshoots a little, and a real image has something brighter than a dark grey.
  constexpr double overshoot = 0.25;
  constexpr double dark_grey = 0.1;
  const auto [lowest, highest] = std::ranges::minmax(inputs.values());
  if (lowest >= -overshoot && highest <= 1 + overshoot && highest >= dark_grey) return {};
  return {fmt::format(
      "{}: LeNet-5 gets pixels from {:.3g} to {:.3g}, but expects 0 for black and 1 for white; "
      "unless these are coded images, scale them to [0, 1]",
      name, lowest, highest)};
}

}  // namespace laggard
