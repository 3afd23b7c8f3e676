#include "io/bytes.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <new>
#include <system_error>
#include <vector>

#include "core/require.hpp"
#include "core/units.hpp"

namespace laggard {
namespace {

constexpr std::size_t chunk_size = std::size_t{1} << 18;

/// The size of a pipe or a gzip stream is not known in advance, so the memory limit is checked
/// after each chunk.
void check_growth(std::size_t size, std::string_view name, MemoryBudget budget) {
  if (!budget.allows(static_cast<double>(size))) {
    refuse("{} holds more data than can be read within the memory limit of {} (--max-memory)", name,
           format_bytes(static_cast<double>(budget.max_memory())));
  }
}

/// Decompresses `bytes` and passes each chunk to `consume`, without storing the output.
template <class Consume>
void inflate_chunks(std::string_view bytes, std::string_view name, const Consume& consume) {
  constexpr int gzip_only = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_only) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, inflateEnd);

  std::vector<char> chunk(chunk_size);
  for (std::string_view rest = bytes;;) {
    const std::size_t offered = std::min(rest.size(), chunk_size);
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = static_cast<uInt>(chunk.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    rest.remove_prefix(offered - stream.avail_in);
    const std::size_t position = bytes.size() - rest.size();

    require(status != Z_BUF_ERROR, "{} is cut off: its gzip stream stops at byte {}; copy it again",
            name, position);
    require(status == Z_OK || status == Z_STREAM_END,
            "{}: the gzip stream is damaged near byte {} ({}); copy it again", name, position,
            stream.msg != nullptr ? stream.msg : zError(status));
    consume(std::string_view(chunk.data(), chunk.size() - stream.avail_out));

    if (status == Z_STREAM_END) {
      // Archivers pad with zeros, and gzip itself accepts that.
      if (rest.find_first_not_of('\0') == std::string_view::npos) return;
      require(is_gzip(rest), "{}: other data follows the gzip stream at byte {}; copy it again",
              name, position);
      inflateReset(&stream);
    }
  }
}

[[noreturn]] void refuse_unreadable(std::string_view name) {
  refuse("cannot read {}: {}", name,
         errno == ENOENT ? "there is no such file" : std::generic_category().message(errno));
}

}  // namespace

std::string gunzip(std::string_view bytes, std::string_view name, MemoryBudget budget) {
  // The first pass only measures the size, so that a decompression bomb is refused before any
  // memory is allocated for it.
  std::size_t size = 0;
  inflate_chunks(bytes, name, [&](std::string_view chunk) {
    size += chunk.size();
    check_growth(size, name, budget.holding(bytes));
  });
  std::string content;
  content.reserve(size);
  inflate_chunks(bytes, name, [&](std::string_view chunk) { content += chunk; });
  return content;
}

std::string read_bytes(const std::filesystem::path& path, MemoryBudget budget) {
  const std::string name = path.string();
  require(!name.empty(), "the name of the file to read is empty");
  std::error_code error;
  require(!is_directory(path, error), "{} is a directory; name a file in it", name);

  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) refuse_unreadable(name);

  std::string bytes;
  if (const std::uintmax_t size = file_size(path, error); !error) {
    budget.check(name, static_cast<double>(size));
    bytes.reserve(size);
  } else {
    // Pages count only once they are written, and the heap would keep every small outgrown buffer.
    bytes.reserve(std::min<std::uint64_t>(budget.max_memory(), 64 << 20));
  }
  std::vector<char> chunk(chunk_size);
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    // A string that outgrows its capacity is copied, and so is briefly in memory twice.
    const bool is_copied = bytes.size() + count > bytes.capacity();
    check_growth((is_copied ? 2 : 1) * bytes.size() + count, name, budget);
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(file.get()) != 0) refuse_unreadable(name);

  if (is_gzip(bytes)) return gunzip(bytes, name, budget);
  return bytes;
}

}  // namespace laggard
