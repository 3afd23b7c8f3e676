#include "io/packed_array.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard {
namespace {

double non_finite(bool is_nan) {
  return is_nan ? std::numeric_limits<double>::quiet_NaN()
                : std::numeric_limits<double>::infinity();
}

/// IEEE binary16: a sign, 5 bits of exponent biased by 15, and 10 bits of fraction.
double from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 0x1f);
  const auto fraction = static_cast<double>(bits & 0x3ff);
  const double magnitude = exponent == 0x1f ? non_finite(fraction != 0)
                           : exponent == 0  ? std::ldexp(fraction, -24)
                                            : std::ldexp(fraction + 0x400, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// x87's extended format, decoded by hand so that it reads the same on any host: 64 bits of
/// significand, 15 of exponent biased by 16383, a sign, and then padding that may hold anything.
struct X87Extended {
  X87Extended(std::string_view bytes, std::endian order) {
    const auto field = [&](std::size_t first, std::size_t size) {
      if (order == std::endian::big) first = bytes.size() - first - size;
      return load_unsigned(bytes.substr(first, size), order);
    };
    significand = field(0, 8);
    exponent = static_cast<int>(field(8, 2) & 0x7fff);
    negative = (field(8, 2) & 0x8000) != 0;
    padding = field(10, bytes.size() - 10);
  }

  [[nodiscard]] double value() const {
    const double magnitude =
        exponent == 0x7fff ? non_finite(significand << 1 != 0)
                           : std::ldexp(static_cast<double>(significand), exponent - 16383 - 63);
    return negative ? -magnitude : magnitude;
  }

  std::uint64_t significand;
  int exponent;
  bool negative;
  std::uint64_t padding;
};

/// Whether the data is in x87's extended format. NumPy uses the same type name for Arm's binary128,
/// so only the values can distinguish them. In x87, the significand's leading bit is set exactly
/// when the exponent is not zero. Binary128 numbers either break that rule, or have all their set
/// bits in what x87 treats as padding.
bool is_x87_extended(std::string_view data, ElementType element) {
  bool any_value = false;
  bool any_high_padding = false;
  for (std::size_t first = 0; first < data.size(); first += element.size) {
    const X87Extended number(data.substr(first, element.size), element.order);
    if ((number.significand >> 63 != 0) != (number.exponent != 0)) return false;
    any_value |= number.exponent != 0;
    any_high_padding |= number.padding >> 32 != 0;
  }
  return any_value || !any_high_padding;
}

double decode(std::string_view bytes, ElementType element) {
  if (element.size > 8) return X87Extended(bytes, element.order).value();
  const std::uint64_t bits = load_unsigned(bytes, element.order);
  if (element.kind == ElementType::Kind::unsigned_integer) return static_cast<double>(bits);
  if (element.kind == ElementType::Kind::signed_integer) {
    const std::size_t spare = 64 - 8 * element.size;
    return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  if (element.kind == ElementType::Kind::bfloat) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));  // a float's upper half
  }
  if (element.size == 2) return from_half(bits);
  if (element.size == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

/// Where the entry at `position` in C order lies in Fortran order.
std::size_t fortran_position(std::size_t position, std::span<const std::size_t> shape) {
  std::size_t result = 0;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    result = result * shape[axis] + position % shape[axis];
    position /= shape[axis];
  }
  return result;
}

std::string describe(std::span<const std::size_t> shape) {
  return shape.empty() ? "1" : fmt::format("{}", fmt::join(shape, " by "));
}

}  // namespace

PackedArray::PackedArray(std::string_view data, ArrayLayout layout, std::string_view name)
    : data_(data), layout_(std::move(layout)) {
  const auto& [element, shape, fortran_order] = layout_;
  require(std::ranges::count(shape, 0U) == 0, "{} holds no numbers: its shape is {}", name,
          describe(shape));

  double count = 1;  // a double, so that a header cannot make it wrap around
  for (const std::size_t extent : shape) count *= static_cast<double>(extent);
  const double promised = count * static_cast<double>(element.size);
  const auto present = static_cast<double>(data.size());
  require(present >= promised,
          "{} is cut off: its header promises {} numbers in {} bytes, but {} follow; save or copy "
          "it again",
          name, describe(shape), promised, data.size());
  require(present == promised, "{} has {} after its array of shape {}; save one array to a file",
          name, counted(static_cast<std::size_t>(present - promised), "byte"), describe(shape));
  require(element.size <= 8 || is_x87_extended(data, element),
          "{} holds long doubles that are not in x86's format; save it with .astype('float64')",
          name);
}

void PackedArray::read_row(std::size_t row, std::span<double> values) const {
  const auto& [element, shape, fortran_order] = layout_;
  const std::size_t first = row * cols();
  if (element.size == 1 && element.kind == ElementType::Kind::unsigned_integer && !fortran_order) {
    std::ranges::transform(data_.substr(first, values.size()), values.begin(),
                           [](unsigned char byte) { return byte; });
    return;
  }
  for (std::size_t j = 0; j < values.size(); ++j) {
    const std::size_t position = fortran_order ? fortran_position(first + j, shape) : first + j;
    values[j] = decode(data_.substr(position * element.size, element.size), element);
  }
}

std::vector<std::string> PackedArray::notes(std::string_view name) const {
  if (layout_.element.kind != ElementType::Kind::bfloat) return {};
  return {fmt::format("{}: read its untyped two-byte elements ('V2') as bfloat16", name)};
}

}  // namespace laggard
