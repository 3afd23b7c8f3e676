#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace laggard {

/// A file that appears whole or not at all. It is written under a temporary name beside its target,
/// so a failure never damages an earlier result. Links are followed, and a stream (see is_stream)
/// is written in place.
class OutputFile {
 public:
  /// Throws InputError if the path cannot be written: open it before the work that fills it.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Discards what was not committed.
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Throws Error.
  void write(std::string_view bytes);
  /// Puts what was written on the disk, after which `commit` needs no more room. Files that belong
  /// together are all flushed before any is committed. Throws Error.
  void flush();
  /// Puts the file on the disk and in its place. Nothing can be written afterwards. Throws Error.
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
