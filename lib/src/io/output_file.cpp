#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "core/require.hpp"

namespace laggard {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

/// The descriptor that a path such as /dev/fd/1 stands for.
std::optional<int> descriptor_of(const fs::path& path) {
  std::error_code error;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", error)) return std::nullopt;
  const std::string name = path.filename().string();
  int descriptor = -1;
  std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return descriptor;
}

/// Follows symbolic links. Unlike fs::canonical, this works when the target does not exist yet. It
/// also stops at a descriptor such as /dev/fd/1, because the file that the shell redirected it to
/// must not be replaced.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int i = 0; i < most_links && !descriptor_of(path); ++i) {
    std::error_code error;
    const fs::path next = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / next;
  }
  return path;
}

/// A descriptor is duplicated rather than reopened, so that it keeps its position and append mode.
int open_stream(const fs::path& path) {
  if (const auto descriptor = descriptor_of(path)) return fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
  return open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
}

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error) || descriptor_of(follow_links(path));
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(follow_links(path_)) {
  require(!path_.empty(), "the name of the file to write is empty");
  std::error_code error;
  require(path_.has_filename() && !fs::is_directory(path_, error),
          "cannot write {}: it is a directory; name a file in it", path_.string());

  const int descriptor = is_stream(target_) ? open_stream(target_) : open_temporary();
  if (descriptor >= 0) file_ = fdopen(descriptor, "wb");
  if (file_ == nullptr) {
    const std::string cause = errno == ENOENT ? "its directory does not exist" : last_error();
    if (descriptor >= 0) close(descriptor);
    discard();
    refuse("cannot write {}: {}", path_.string(), cause);
  }
}

OutputFile::~OutputFile() { discard(); }

int OutputFile::open_temporary() {
  // rename() checks only the directory's permissions, so it would replace a read-only file. Check
  // the file's own permissions here.
  struct stat earlier {};
  const bool replaces = stat(target_.c_str(), &earlier) == 0;
  if (replaces ? access(target_.c_str(), W_OK) != 0 : errno != ENOENT) return -1;

  static std::atomic<unsigned> serial;
  for (;;) {
    fs::path name = target_.parent_path() / fmt::format(".laggard-{}-{}.tmp", getpid(), serial++);
    const int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
      if (replaces) fchmod(descriptor, earlier.st_mode & 0777);
      temporary_ = std::move(name);
    }
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  check(file_ != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size());
}

void OutputFile::flush() {
  check(file_ != nullptr && std::fflush(file_) == 0 && std::ferror(file_) == 0);
  check(temporary_.empty() || fsync(fileno(file_)) == 0);
}

void OutputFile::commit() {
  flush();
  check(std::fclose(std::exchange(file_, nullptr)) == 0);
  check(temporary_.empty() || std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void OutputFile::check(bool succeeded) const {
  if (succeeded) return;
  const std::string cause = last_error();
  throw Error(fmt::format("cannot write {}: {}", path_.string(), cause));
}

void OutputFile::discard() noexcept {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace laggard
