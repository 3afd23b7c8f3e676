#include "io/idx.hpp"

#include <optional>

#include "core/require.hpp"

namespace laggard {
namespace {

constexpr std::size_t word_size = 4;

std::optional<ElementType> element_of(char type) {
  using enum ElementType::Kind;
  switch (type) {
    case 0x08:
      return ElementType{unsigned_integer, 1, std::endian::big};
    case 0x09:
      return ElementType{signed_integer, 1, std::endian::big};
    case 0x0b:
      return ElementType{signed_integer, 2, std::endian::big};
    case 0x0c:
      return ElementType{signed_integer, 4, std::endian::big};
    case 0x0d:
      return ElementType{real, 4, std::endian::big};
    case 0x0e:
      return ElementType{real, 8, std::endian::big};
    default:
      return std::nullopt;
  }
}

}  // namespace

bool is_idx(std::string_view bytes) {
  return bytes.size() >= word_size && bytes[0] == 0 && bytes[1] == 0 && element_of(bytes[2]);
}

PackedArray parse_idx(std::string_view bytes, std::string_view name) {
  const std::size_t rank = static_cast<unsigned char>(bytes[3]);
  const std::size_t header_size = word_size * (1 + rank);
  require(bytes.size() >= header_size, "{} is cut off at byte {}, in its IDX header; copy it again",
          name, bytes.size());

  ArrayLayout layout{.element = element_of(bytes[2]).value()};
  for (std::size_t first = word_size; first < header_size; first += word_size) {
    layout.shape.push_back(load_unsigned(bytes.substr(first, word_size), std::endian::big));
  }
  return {bytes.substr(header_size), layout, name};
}

}  // namespace laggard
