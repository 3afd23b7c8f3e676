#include <laggard/workloads/lenet5.hpp>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "embedded/lenet5_images.hpp"
#include "embedded/lenet5_labels.hpp"
#include "embedded/lenet5_weights.hpp"
#include "io/array.hpp"
#include "io/bytes.hpp"
#include "workloads/lenet5_forward.hpp"
#include "workloads/lenet5_images.hpp"
#include "workloads/lenet5_weights.hpp"

namespace laggard {

Lenet5::Lenet5()
    : weights_(parse_lenet5_weights(embedded::lenet5_weights(), "the embedded weights")) {}

Lenet5::Lenet5(const std::filesystem::path& weights)
    : weights_(parse_lenet5_weights(read_bytes(weights, default_max_memory()), weights.string())) {}

std::vector<double> Lenet5::operator()(std::span<const double> image) const {
  require(image.size() == input_width, "LeNet-5 takes a 32x32 image of {} pixels, not {}",
          input_width, image.size());
  std::vector<double> logits(output_width);
  lenet5_forward(*weights_, image.data(), logits.data());
  return logits;
}

Matrix Lenet5::sample_images() {
  constexpr std::string_view name = "the embedded images";
  return lenet5_inputs(parse_array(embedded::lenet5_images(), name), name, default_max_memory());
}

std::vector<int> Lenet5::sample_labels() {
  const Matrix labels = parse_array(embedded::lenet5_labels(), "the embedded labels").values;
  return {labels.values().begin(), labels.values().end()};
}

}  // namespace laggard
