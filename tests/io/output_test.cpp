#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <future>
#include <iterator>

#include <laggard/io/files.hpp>

#include "io/array_writer.hpp"
#include "io/contents.hpp"
#include "io/csv_writer.hpp"
#include "io/output_file.hpp"
#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "support/scratch.hpp"

using namespace laggard;
namespace fs = std::filesystem;

namespace {

auto count_files(const Scratch& scratch) {
  return std::distance(fs::directory_iterator(scratch.path()), fs::directory_iterator());
}

/// Makes the disk seem full, by limiting the size of this process's files.
class FullDisk {
 public:
  FullDisk() {
    getrlimit(RLIMIT_FSIZE, &limit_);
    const rlimit small{.rlim_cur = 4, .rlim_max = limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &limit_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit limit_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

}  // namespace

TEST_CASE("an earlier file stays until its successor is committed") {
  const Scratch scratch;
  const fs::path path = scratch.write("out", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  OutputFile(path).write("abandoned");
  const auto write_to_full_disk = [&] {
    const FullDisk full;
    write_file(path, "too much");
  };
  CHECK_THROWS_AS(write_to_full_disk(), Error);
  CHECK(scratch.read("out") == "old");

  write_file(path, "new");
  CHECK(scratch.read("out") == "new");
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(count_files(scratch) == 1);
}

TEST_CASE("a path that cannot be written is refused at once") {
  const Scratch scratch;
  CHECK_REFUSED(OutputFile(scratch.path()), "is a directory");
  CHECK_REFUSED(OutputFile(scratch / "absent/out.csv"), "directory does not exist");
  fs::create_symlink("loop", scratch / "loop");
  CHECK_REFUSED(OutputFile(scratch / "loop"), "cannot write");
  CHECK_REFUSED(check_array_path(scratch / "out.xlsx"), ".npy, .csv or .tsv");
}

TEST_CASE("links, pipes and descriptors are written through, not replaced") {
  const Scratch scratch;
  fs::create_symlink("target", scratch / "link");
  write_file(scratch / "link", "a");
  CHECK(fs::is_symlink(scratch / "link"));

  const int descriptor = open((scratch / "target").c_str(), O_WRONLY | O_APPEND);
  write_matrix("/dev/fd/" + std::to_string(descriptor), Matrix{{1, 2}});
  close(descriptor);
  CHECK(scratch.read("target") == "a1,2\n");

  REQUIRE(mkfifo((scratch / "pipe").c_str(), 0600) == 0);
  auto received = std::async(std::launch::async, [&] { return scratch.read("pipe"); });
  write_file(scratch / "pipe", "b");
  CHECK(received.get() == "b");
  CHECK(fs::is_fifo(scratch / "pipe"));
}

TEST_CASE("every format reads back exactly") {
  const Scratch scratch;
  const double gap = std::nan("");
  for (const char* name : {"x.npy", "x.CSV", "x.tsv"}) {
    CAPTURE(name);
    for (const Matrix& values :
         {random_matrix(7, 3, 1), Matrix{{0, 1, 2}, {0.5, 1.5, 2.5}}, Matrix{{0}, {1.234}},
          Matrix{{1, 234}, {5, 678}}, Matrix{{5e-324, -1.7976931348623157e308}}}) {
      write_matrix(scratch / name, values);
      CHECK(distance(read_matrix(scratch / name), values) == 0);
    }
    for (const Matrix& replies :
         {Matrix{{gap}, {1}, {gap}}, Matrix{{gap, gap}, {1, 2}, {gap, gap}}}) {
      write_matrix(scratch / name, replies);
      CHECK(contents(scratch.read(name), Gaps::rows) == show(replies));
    }
  }
}

TEST_CASE("NPY gets its trailing dimensions back") {
  const Scratch scratch;
  OutputFile file(scratch / "x.npy");
  CHECK_REFUSED(write_array(file, Matrix(2, 6), std::array<std::size_t, 1>{5}), "do not fit");
  write_array(file, Matrix(2, 6), std::array<std::size_t, 2>{3, 2});
  file.commit();
  CHECK(read_array(file.path()).shape == std::vector<std::size_t>{2, 3, 2});
  CHECK(fs::file_size(file.path()) == 128 + 12 * sizeof(double));
}

TEST_CASE("text stays text in a CSV cell") {
  CHECK(csv_text("letcc") == "letcc");
  CHECK(csv_text("pareto:5ms,1.5") == "\"pareto:5ms,1.5\"");
  CHECK(csv_text("a \"b\"\n") == "\"a \"\"b\"\"\n\"");
  for (const std::string formula : {"=1+1", "+x", "-x", "@x"}) {
    CHECK(csv_text(formula) == "'" + formula);
  }
  CHECK(csv_text(" =1") == "\"' =1\"");
  CHECK(csv_number(-0.1) == "-0.1");
  CHECK(csv_number(std::nan("")).empty());
}
