#include "io/encoding.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include "core/require.hpp"
#include "io/unsupported_formats.hpp"

namespace laggard {
namespace {

using namespace std::string_view_literals;

/// ICU counts bytes in 32 bits.
constexpr std::size_t icu_max_size = std::numeric_limits<std::int32_t>::max() / 4 * 4;

[[noreturn]] void refuse_as_text(std::string_view name) {
  refuse(
      "{} is not text in an encoding that can be recognised, nor NPY or IDX; save it as CSV in "
      "UTF-8, or with numpy.save",
      name);
}

std::string detect_charset(std::string_view bytes, std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(),
                 static_cast<std::int32_t>(std::min(bytes.size(), icu_max_size)), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  // ICU gives a confidence of 10 to a charset that is possible, but for which nothing speaks.
  if (match == nullptr || ucsdet_getConfidence(match, &status) <= 10) refuse_as_text(name);
  return ucsdet_getName(match, &status);
}

/// Converts `bytes` to UTF-8 and passes each chunk to `consume`, without storing the output.
template <class Consume>
void convert_chunks(std::string_view bytes, const std::string& charset, std::string_view name,
                    const Consume& consume) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(charset.c_str(), &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status)) refuse_as_text(name);

  std::array<char, 1 << 14> chunk{};
  std::array<UChar, 1 << 10> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  const char* const end = bytes.data() + bytes.size();
  for (const char* next = bytes.data(); next != end || status == U_BUFFER_OVERFLOW_ERROR;) {
    const char* const limit = next + std::min<std::size_t>(end - next, icu_max_size);
    char* written = chunk.data();
    status = U_ZERO_ERROR;
    ucnv_convertEx(to.getAlias(), from.getAlias(), &written, chunk.data() + chunk.size(), &next,
                   limit, pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(),
                   /*reset=*/0, /*flush=*/limit == end ? 1 : 0, &status);
    require(status != U_TRUNCATED_CHAR_FOUND,
            "{} is cut off at byte {}, in the middle of a character; save it again", name,
            bytes.size());
    require(U_SUCCESS(status) || status == U_BUFFER_OVERFLOW_ERROR,
            "{} seems to be in {}, but has no valid character at byte {}; save it again in UTF-8",
            name, charset, next - bytes.data());
    consume(std::string_view(chunk.data(), written));
  }
}

std::string to_utf8(std::string_view bytes, std::string_view name, MemoryBudget budget) {
  const std::string charset = detect_charset(bytes, name);
  // The first pass only measures, since a byte may become three.
  std::size_t size = 0;
  convert_chunks(bytes, charset, name, [&](std::string_view chunk) { size += chunk.size(); });
  budget.holding(bytes).check(name, static_cast<double>(size));
  std::string text;
  text.reserve(size);
  convert_chunks(bytes, charset, name, [&](std::string_view chunk) { text += chunk; });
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

std::string decode_text(std::string_view bytes, std::string_view name, MemoryBudget budget) {
  require(!bytes.empty(), "{} is empty", name);
  refuse_unsupported_format(bytes, name);
  std::string text = to_utf8(bytes, name, budget);
  constexpr std::string_view byte_order_mark = "\ufeff";
  std::size_t start = 0;
  while (std::string_view(text).substr(start).starts_with(byte_order_mark))
    start += byte_order_mark.size();
  text.erase(0, start);
  if (text.ends_with('\x1a')) text.pop_back();  // DOS's end-of-file mark
  if (is_binary(text)) refuse_as_text(name);
  unify_line_ends(text);
  return text;
}

}  // namespace laggard
