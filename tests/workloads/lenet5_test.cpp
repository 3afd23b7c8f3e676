#include <laggard/workloads/lenet5.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include <hwy/targets.h>

#include "embedded/lenet5_weights.hpp"
#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "workloads/lenet5_forward.hpp"
#include "workloads/lenet5_reference.hpp"

using namespace laggard;

namespace {

/// The embedded parameters, under either activation.
std::string weights_file(Activation activation) {
  std::string bytes(embedded::lenet5_weights());
  bytes[12] = static_cast<char>(activation);
  return bytes;
}

/// The logits of each row.
template <class Network>
Matrix classify(const Network& network, MatrixView images) {
  Matrix logits(images.rows(), Lenet5::output_width);
  for (std::size_t i = 0; i < images.rows(); ++i) {
    std::ranges::copy(network(images.row(i)), logits.row(i).begin());
  }
  return logits;
}

/// Calls `check` with the logits from each instruction set that this processor has.
template <class Check>
void on_every_target(std::string_view file, MatrixView images, const Check& check) {
  const auto weights = parse_lenet5_weights(file, "w");
  const auto network = [&](std::span<const double> image) {
    std::vector<double> logits(Lenet5::output_width);
    lenet5_forward(*weights, image.data(), logits.data());
    return logits;
  };
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    const Matrix logits = classify(network, images);
    hwy::SetSupportedTargetsForTest(0);
    check(logits);
  }
}

void check_against_reference(Activation activation, MatrixView images) {
  const std::string file = weights_file(activation);
  const Matrix exact = classify([&](auto image) { return reference_lenet5(file, image); }, images);
  on_every_target(file, images,
                  [&](const Matrix& logits) { CHECK(distance(logits, exact) < 1e-4); });
}

}  // namespace

TEST_CASE("LeNet-5 gives PyTorch's logits") {
  const Matrix pytorch{
      {-2.85544, -2.78428, -3.01631, -2.98424, -1.22483, 4.07418, -2.65598, 5.53653, -0.41581,
       12.29641},
      {0.56549, -3.38932, 8.21127, -1.19725, 2.49556, -3.18480, 2.44807, -6.76047, -2.58160,
       -3.55062},
      {-1.11882, 11.74195, 0.78611, 2.61435, -0.05933, -4.47812, -0.62497, 1.21026, -2.99567,
       -2.42732},
  };
  const Matrix images = Lenet5::sample_images();
  CHECK(distance(classify(Lenet5(), images.view().slice(0, pytorch.rows())), pytorch) < 1e-4);
}

TEST_CASE("LeNet-5 recognises most of the embedded images") {
  const Matrix logits = classify(Lenet5(), Lenet5::sample_images());
  const std::vector<int> labels = Lenet5::sample_labels();
  REQUIRE(logits.rows() == 500);
  REQUIRE(labels.size() == 500);
  int correct = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const auto row = logits.row(i);
    if (std::ranges::max_element(row) - row.begin() == labels[i]) ++correct;
  }
  CHECK(correct >= 0.87 * 500);
}

TEST_CASE("LeNet-5 matches a plain network on every instruction set") {
  const Matrix samples = Lenet5::sample_images();
  // Noise reaches the border, which is black in real images. The blend leaves [0, 1].
  Matrix images = random_matrix(3, Lenet5::input_width, 1);
  for (std::size_t i = 0; i < Lenet5::input_width; ++i) {
    images(0, i) = samples(0, i);
    images(1, i) = 1.8 * samples(1, i) - 0.8 * samples(2, i);
  }
  check_against_reference(GENERATE(Activation::tanh, Activation::relu), images);
}

TEST_CASE("LeNet-5's tanh is right for huge and tiny pixels") {
  Matrix image = random_matrix(1, Lenet5::input_width, 2);
  const double scale = GENERATE(1e-30, 1e9, 1e30);
  for (double& pixel : image.values()) pixel *= scale;
  check_against_reference(Activation::tanh, image);
}

TEST_CASE("LeNet-5 does not hide a NaN pixel") {
  Matrix image(1, Lenet5::input_width);
  image(0, 500) = std::numeric_limits<double>::quiet_NaN();
  const std::string file = weights_file(GENERATE(Activation::tanh, Activation::relu));
  on_every_target(file, image, [](const Matrix& logits) {
    CHECK(std::ranges::all_of(logits.values(), [](double logit) { return std::isnan(logit); }));
  });
}

TEST_CASE("LeNet-5 refuses an image of another size") {
  CHECK_REFUSED(Lenet5()(std::vector<double>(784)), "1024 pixels, not 784");
}
