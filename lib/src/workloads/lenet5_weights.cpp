#include "workloads/lenet5_weights.hpp"

#include <bit>
#include <cmath>
#include <span>

#include "core/require.hpp"
#include "io/packed_array.hpp"

namespace laggard {
namespace {

constexpr std::string_view magic = "LGLENET5";
constexpr std::uint32_t format_version = 1;

constexpr std::size_t header_bytes = magic.size() + 2 * sizeof(std::uint32_t);
constexpr std::size_t parameters =
    decltype(Lenet5Weights::conv1)::parameters + decltype(Lenet5Weights::conv2)::parameters +
    decltype(Lenet5Weights::dense1)::parameters + decltype(Lenet5Weights::dense2)::parameters +
    decltype(Lenet5Weights::dense3)::parameters;
constexpr std::size_t file_bytes = header_bytes + parameters * sizeof(float);

/// Reads the little-endian fields that follow the magic.
class FieldReader {
 public:
  FieldReader(std::string_view bytes, std::string_view name) : bytes_(bytes), name_(name) {}

  std::uint32_t word() {
    require(offset_ + sizeof(std::uint32_t) <= bytes_.size(),
            "{} is cut off after {} of {} bytes; copy it again", name_, bytes_.size(), file_bytes);
    const std::string_view field = bytes_.substr(offset_, sizeof(std::uint32_t));
    offset_ += field.size();
    return static_cast<std::uint32_t>(load_unsigned(field, std::endian::little));
  }

  float parameter() {
    const auto value = std::bit_cast<float>(word());
    require(std::isfinite(value), "{}, byte {}: a weight is {}, not a finite number; train again",
            name_, offset_ - sizeof value, value);
    return value;
  }

 private:
  std::string_view bytes_;
  std::string_view name_;
  std::size_t offset_ = magic.size();
};

void check_magic(std::string_view bytes, std::string_view name) {
  // torch.save writes a ZIP archive or, before PyTorch 1.6, a pickle of protocol 2.
  require(!bytes.starts_with("PK\x03\x04") && !bytes.starts_with("\x80\x02"),
          "{} looks like a PyTorch checkpoint; write the weights with tools/train_lenet5.py, or "
          "convert them as docs/lenet5.md shows",
          name);
  require(bytes.starts_with(magic),
          "{} is not a LeNet-5 weights file; tools/train_lenet5.py writes one", name);
}

/// The file has PyTorch's order: weights by (output, channel, y, x), then biases.
template <class Layer>
void read_layer(FieldReader& reader, Layer& layer) {
  for (std::size_t output = 0; output < Layer::outputs; ++output) {
    for (std::size_t channel = 0; channel < Layer::channels; ++channel) {
      for (std::size_t pixel = 0; pixel < Layer::side * Layer::side; ++pixel) {
        layer.weights[pixel * Layer::channels + channel][output] = reader.parameter();
      }
    }
  }
  for (float& bias : std::span(layer.biases, Layer::outputs)) bias = reader.parameter();
}

}  // namespace

std::shared_ptr<const Lenet5Weights> parse_lenet5_weights(std::string_view bytes,
                                                          std::string_view name) {
  check_magic(bytes, name);
  FieldReader reader(bytes, name);

  const std::uint32_t version = reader.word();
  require(version == format_version,
          "{} has format version {}, but this Laggard reads version {}; upgrade Laggard, or train "
          "again with its tools/train_lenet5.py",
          name, version, format_version);
  const std::uint32_t activation = reader.word();
  require(activation <= static_cast<std::uint32_t>(Activation::relu),
          "{} has the unknown activation {}; write 0 for tanh or 1 for ReLU", name, activation);
  require(bytes.size() <= file_bytes,
          "{} has {} bytes, but LeNet-5's weights take {}; train the network of docs/lenet5.md",
          name, bytes.size(), file_bytes);

  // Value-initialisation zeroes the padding.
  auto weights = std::make_shared<Lenet5Weights>();
  weights->activation = Activation{activation};
  read_layer(reader, weights->conv1);
  read_layer(reader, weights->conv2);
  read_layer(reader, weights->dense1);
  read_layer(reader, weights->dense2);
  read_layer(reader, weights->dense3);
  return weights;
}

}  // namespace laggard
