// Contiguous binary numbers, as NPY and IDX files store them after their headers.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace laggard {

struct ElementType {
  enum class Kind { unsigned_integer, signed_integer, real, bfloat };

  Kind kind = Kind::real;
  /// In bytes: 1, 2, 4 or 8. Reals of 12 and 16 are x86's long double.
  std::size_t size = 8;
  std::endian order = std::endian::little;
};

struct ArrayLayout {
  ElementType element;
  std::vector<std::size_t> shape;
  /// Whether the first index varies fastest, not the last.
  bool fortran_order = false;
};

/// Decodes up to eight bytes as an unsigned integer.
[[nodiscard]] inline std::uint64_t load_unsigned(std::string_view bytes, std::endian order) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char byte = bytes[order == std::endian::big ? i : bytes.size() - 1 - i];
    value = value << 8 | static_cast<unsigned char>(byte);
  }
  return value;
}

/// A view of packed numbers, which are decoded only when they are asked for. It has a row per entry
/// of the first dimension; the other dimensions are flattened in C order.
class PackedArray {
 public:
  /// `data` must be exactly as long as `layout` says. Throws InputError.
  PackedArray(std::string_view data, ArrayLayout layout, std::string_view name);

  [[nodiscard]] ElementType element() const { return layout_.element; }
  [[nodiscard]] const std::vector<std::size_t>& shape() const { return layout_.shape; }
  [[nodiscard]] std::size_t rows() const { return shape().empty() ? 1 : shape().front(); }
  [[nodiscard]] std::size_t cols() const { return data_.size() / layout_.element.size / rows(); }

  void read_row(std::size_t row, std::span<double> values) const;

  /// Sentences for the user on what the file `name` left to be assumed.
  [[nodiscard]] std::vector<std::string> notes(std::string_view name) const;

 private:
  std::string_view data_;
  ArrayLayout layout_;
};

}  // namespace laggard
