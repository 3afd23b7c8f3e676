#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>

namespace laggard {

struct Lenet5Weights;

/// The LeNet-5 image classifier, computed in float32.
///
/// It is immutable: copies share their weights, and any number of threads may call it at once.
class Lenet5 {
 public:
  /// A 32x32 image, row by row.
  static constexpr std::size_t input_width = 1024;
  /// A logit per class.
  static constexpr std::size_t output_width = 10;

  /// Uses the embedded weights, which were trained on Fashion-MNIST.
  Lenet5();
  /// Loads a weights file written by tools/train_lenet5.py. Throws InputError.
  explicit Lenet5(const std::filesystem::path& weights);

  /// The logits of an image. Training saw pixels in [0, 1], but a coded image may leave that range.
  /// Throws InputError unless there are `input_width` pixels.
  [[nodiscard]] std::vector<double> operator()(std::span<const double> image) const;

  /// The first 500 test images of Fashion-MNIST, a row each, padded and scaled as in training.
  [[nodiscard]] static Matrix sample_images();
  /// The class of each sample image, from 0 to 9.
  [[nodiscard]] static std::vector<int> sample_labels();

 private:
  std::shared_ptr<const Lenet5Weights> weights_;
};

}  // namespace laggard
