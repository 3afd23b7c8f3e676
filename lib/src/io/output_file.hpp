#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace laggard {

/// A file that is written atomically. It is written under a temporary name in the target's
/// directory and then renamed, so a failure never damages an earlier result. Symbolic links are
/// followed. A stream (see is_stream) is written directly.
class OutputFile {
 public:
  /// Throws InputError if the path cannot be written. Open the file before computing its content,
  /// so that a bad path fails early.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Discards what was not committed.
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Throws Error.
  void write(std::string_view bytes);
  /// Flushes the data to disk, so that `commit` needs no more disk space. When several files belong
  /// together, flush all of them before committing any. Throws Error.
  void flush();
  /// Flushes the file and renames it to its target. Nothing can be written afterwards. Throws
  /// Error.
  void commit();

 private:
  [[nodiscard]] int open_temporary();
  void check(bool succeeded) const;
  void discard() noexcept;

  std::filesystem::path path_;
  /// The path with its links followed.
  std::filesystem::path target_;
  /// Empty for a stream, and once committed.
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
};

/// Whether a path names a device, a pipe or an open descriptor, such as /dev/stdout.
[[nodiscard]] bool is_stream(const std::filesystem::path& path);

/// Writes and commits an OutputFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace laggard
