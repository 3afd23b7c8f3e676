#include "io/npy.hpp"

#include <charconv>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t version_end = magic.size() + 2;
/// NumPy's own limit.
constexpr std::size_t max_rank = 64;

std::optional<std::size_t> parse_size(std::string_view text) {
  std::size_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return size;
}

/// A dictionary such as {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }.
class Header {
 public:
  Header(std::string_view text, std::string_view name) : text_(text), name_(name) {}

  [[nodiscard]] ElementType element() const {
    const std::string_view value = after("descr");
    require(!value.starts_with('['),
            "{} holds a structured array; save a plain one, from "
            "numpy.lib.recfunctions.structured_to_unstructured",
            name_);
    std::string_view type = enclosed("descr", "'\"", "'\"");
    std::endian order = std::endian::native;
    if (type.starts_with('<')) order = std::endian::little;
    if (type.starts_with('>')) order = std::endian::big;
    if (type.find_first_of("<>|=") == 0) type.remove_prefix(1);
    if (type.empty()) refuse_damaged("descr");

    using enum ElementType::Kind;
    const char kind = type.front();
    const std::size_t size = parse_size(type.substr(1)).value_or(0);
    const bool is_word = size <= 8 && std::has_single_bit(size);
    if ((kind == 'b' || kind == 'u') && is_word) return {unsigned_integer, size, order};
    if (kind == 'i' && is_word) return {signed_integer, size, order};
    if (kind == 'f' && ((is_word && size > 1) || size == 12 || size == 16)) {
      return {real, size, order};
    }
    // NPY has no name for the types of ml_dtypes, which JAX and TensorFlow use, so they are saved
    // as raw bytes. Only bfloat16 has two.
    if (kind == 'V' && size == 2) return {bfloat, size, order};
    require((kind != 'V' && kind != 'f') || size != 1,
            "{} holds bytes that do not say which 8-bit type they are, such as float8_e4m3fn; save "
            "the original array with .astype('float32')",
            name_);
    refuse_kind(kind);
  }

  [[nodiscard]] bool fortran_order() const {
    const std::string_view value = after("fortran_order");
    if (!value.starts_with("True") && !value.starts_with("False")) refuse_damaged("fortran_order");
    return value.starts_with("True");
  }

  [[nodiscard]] std::vector<std::size_t> shape() const {
    std::string_view tuple = trim(enclosed("shape", "(", ")"));
    if (tuple.ends_with(',')) tuple.remove_suffix(1);
    std::vector<std::size_t> shape;
    for (std::string_view text : split(tuple, ',')) {
      if (text.ends_with('L')) text.remove_suffix(1);  // Python 2's long integers
      const auto extent = parse_size(text);
      if (!extent || shape.size() == max_rank) refuse_damaged("shape");
      shape.push_back(*extent);
    }
    return shape;
  }

 private:
  /// The rest of the header, from the value of `key` on.
  [[nodiscard]] std::string_view after(std::string_view key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    if (colon == std::string_view::npos) refuse_damaged(key);
    return trim(text_.substr(colon + 1));
  }

  /// The value of `key`, without the quotes or brackets around it.
  [[nodiscard]] std::string_view enclosed(std::string_view key, std::string_view openers,
                                          std::string_view closers) const {
    const std::string_view value = after(key);
    const std::size_t end = value.find_first_of(closers, 1);
    if (value.find_first_of(openers) != 0 || end == std::string_view::npos) refuse_damaged(key);
    return value.substr(1, end - 1);
  }

  [[noreturn]] void refuse_damaged(std::string_view key) const {
    refuse("{}: the NPY header has no valid '{}'; save it again with numpy.save", name_, key);
  }

  [[noreturn]] void refuse_kind(char kind) const {
    require(kind != 'c', "{} holds complex numbers; save numpy.stack([x.real, x.imag], -1) instead",
            name_);
    const std::string_view content = kind == 'O'                  ? "pickled Python objects"
                                     : kind == 'U' || kind == 'S' ? "strings"
                                     : kind == 'M' || kind == 'm' ? "dates or times"
                                                                  : "elements of an unknown type";
    refuse("{} holds {}, not numbers; save it with .astype('float64')", name_, content);
  }

  std::string_view text_;
  std::string_view name_;
};

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(magic); }

PackedArray parse_npy(std::string_view bytes, std::string_view name) {
  std::string_view rest = bytes;
  const auto take = [&](std::size_t count) {
    require(rest.size() >= count,
            "{} is cut off at byte {}, in its NPY header; save or copy it again", name,
            bytes.size());
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  };

  const int version = static_cast<unsigned char>(take(version_end)[magic.size()]);
  require(version >= 1 && version <= 3, "{} has NPY version {}; versions 1 to 3 can be read", name,
          version);
  const std::size_t length = load_unsigned(take(version == 1 ? 2 : 4), std::endian::little);
  const Header header(take(length), name);
  return {rest, {header.element(), header.shape(), header.fortran_order()}, name};
}

std::string npy_header(std::span<const std::size_t> shape) {
  require(shape.size() <= max_rank, "an NPY file has at most {} dimensions", max_rank);
  const std::string extents =
      fmt::format("{}{}", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  std::string text = fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}), }}",
                                 std::endian::native == std::endian::little ? '<' : '>', extents);

  // Blanks and a line break align the numbers to 64 bytes, for readers that map the file.
  constexpr std::size_t alignment = 64;
  text.append(alignment - 1 - (version_end + 2 + text.size()) % alignment, ' ');
  text += '\n';
  const std::string version_and_length{1, 0, static_cast<char>(text.size() & 0xff),
                                       static_cast<char>(text.size() >> 8)};
  return fmt::format("{}{}{}", magic, version_and_length, text);
}

}  // namespace laggard
