#include "io/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "core/require.hpp"
#include "io/packed_array.hpp"
#include "io/unsupported_formats.hpp"

namespace laggard {
namespace {

using namespace std::string_view_literals;

/// An encoding with fixed-size code units. Each unit is one code point, except in UTF-16's
/// surrogate pairs.
struct Encoding {
  std::string_view mark;
  std::size_t unit_size;
  std::endian order;
};

constexpr Encoding latin1{"", 1, std::endian::little};
constexpr std::array<Encoding, 4> wide_encodings{{{"\xff\xfe\0\0"sv, 4, std::endian::little},
                                                  {"\0\0\xfe\xff"sv, 4, std::endian::big},
                                                  {"\xff\xfe", 2, std::endian::little},
                                                  {"\xfe\xff", 2, std::endian::big}}};

std::optional<Encoding> wide_encoding(std::string_view bytes) {
  for (const Encoding& encoding : wide_encodings) {
    if (bytes.starts_with(encoding.mark)) return encoding;
  }
  // Without a byte-order mark, UTF-16 is recognised by a zero in every other byte.
  if (bytes.size() < 4) return std::nullopt;
  const auto zeros_from = [&](std::size_t i) { return bytes[i] == 0 && bytes[i + 2] == 0; };
  if (zeros_from(0) == zeros_from(1)) return std::nullopt;
  return Encoding{"", 2, zeros_from(0) ? std::endian::big : std::endian::little};
}

bool is_utf8(std::string_view bytes) {
  int owed = 0;
  for (const char byte : bytes) {
    const int ones = std::countl_one(static_cast<unsigned char>(byte));
    if ((ones == 1) != (owed > 0) || ones > 4) return false;
    owed = ones == 1 ? owed - 1 : std::max(ones - 1, 0);
  }
  return owed == 0;
}

void append_utf8(std::string& text, std::uint64_t point) {
  constexpr std::array<unsigned, 4> lead{0x00, 0xc0, 0xe0, 0xf0};
  const int tail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(lead[tail] | point >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (point >> 6 * i & 0x3f));
}

std::string transcode(std::string_view bytes, const Encoding& encoding, std::string_view name) {
  require(bytes.size() % encoding.unit_size == 0,
          "{} is cut off at byte {}, in the middle of a character; save it again", name,
          bytes.size());
  std::string text;
  std::uint64_t high_half = 0;
  for (std::size_t i = encoding.mark.size(); i < bytes.size(); i += encoding.unit_size) {
    const std::uint64_t unit = load_unsigned(bytes.substr(i, encoding.unit_size), encoding.order);
    if (unit >> 10 == 0xd800 >> 10) {
      high_half = unit & 0x3ff;
    } else if (unit >> 10 == 0xdc00 >> 10) {
      append_utf8(text, 0x10000 + (high_half << 10 | (unit & 0x3ff)));
    } else {
      append_utf8(text, unit);
    }
  }
  return text;
}

/// Text may hold a stray control character. The file counts as binary if more than one in twenty of
/// its first bytes are control characters.
bool is_binary(std::string_view text) {
  const std::string_view start = text.substr(0, 4096);
  const auto controls = std::ranges::count_if(start, [](unsigned char c) {
    return c < ' ' && "\t\n\r\x1b"sv.find(static_cast<char>(c)) == std::string_view::npos;
  });
  return controls > 1 && static_cast<std::size_t>(controls) * 20 > start.size();
}

/// CR CR LF is one line end too: Python's csv module writes it to a text file on Windows.
void unify_line_ends(std::string& text) {
  std::size_t size = std::min(text.find('\r'), text.size());
  for (std::size_t i = size; i < text.size(); ++i) {
    const std::string_view rest = std::string_view(text).substr(i);
    if (rest.starts_with("\r\n") || rest.starts_with("\r\r\n")) continue;
    text[size++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(size);
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
  require(!bytes.empty(), "{} is empty", name);
  refuse_unsupported_format(bytes, name);
  std::string text;
  if (const auto wide = wide_encoding(bytes)) {
    text = transcode(bytes, *wide, name);
  } else {
    while (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
    if (bytes.ends_with('\x1a')) bytes.remove_suffix(1);  // DOS's end-of-file mark
    text = is_utf8(bytes) ? std::string(bytes) : transcode(bytes, latin1, name);
  }
  require(!is_binary(text), "{} is not text, NPY or IDX; save it as CSV or with numpy.save", name);
  unify_line_ends(text);
  return text;
}

}  // namespace laggard
