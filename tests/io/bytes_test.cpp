#include "io/bytes.hpp"

#include <sys/stat.h>
#include <zlib.h>

#include <thread>

#include "io/contents.hpp"
#include "io/encoding.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace laggard;
using namespace std::string_literals;

namespace {

std::string gzip(const std::string& content) {
  const Scratch scratch;
  gzFile file = gzopen((scratch / "f.gz").c_str(), "wb");
  gzwrite(file, content.data(), static_cast<unsigned>(content.size()));
  gzclose(file);
  return scratch.read("f.gz");
}

}  // namespace

TEST_CASE("gzip is read through all its members") {
  const Scratch scratch;
  const std::string large(1'000'000, 'x');
  const auto path = scratch.write("f", gzip(large) + gzip("") + gzip("end") + "\0\0"s);
  CHECK(read_bytes(path, 2'000'000) == large + "end");
  CHECK(contents(gzip("1,2\n3,4\n")) == "1 2; 3 4");
}

TEST_CASE("broken gzip is refused") {
  std::string whole = gzip("1,2\n3,4\n");
  for (std::size_t size = 2; size < whole.size(); ++size) {
    CHECK_REFUSED(contents(whole.substr(0, size)), "cut off");
  }
  CHECK_REFUSED(contents(whole + "5,6\n"), "other data follows");
  whole[whole.size() - 6] ^= 1;
  CHECK_REFUSED(contents(whole), "damaged");
}

TEST_CASE("no input grows beyond the memory limit") {
  const Scratch scratch;
  const std::string zeros(1'000'000, '\0');
  CHECK_REFUSED(read_bytes(scratch.write("plain", zeros), 100'000), "--max-memory");
  CHECK_REFUSED(read_bytes(scratch.write("bomb", gzip(zeros)), 100'000), "--max-memory");
  CHECK_REFUSED(read_bytes("/dev/zero", 100'000), "--max-memory");
  CHECK_REFUSED(parse_array("1,2\n3,4\n", "f", {.max_memory = 50}), "--max-memory");
}

TEST_CASE("the memory limit counts all that is held at once") {
  const Scratch scratch;
  const auto path = scratch.write("f", std::string(1000, '1'));
  CHECK(read_bytes(path, 1500).size() == 1000);
  CHECK_REFUSED(read_bytes(path, MemoryBudget(1500).holding(600)), "--max-memory");

  std::string wide = "\xff\xfe";
  for (int i = 0; i < 1000; ++i) wide += "\x22\x6f";  // three bytes each in UTF-8
  CHECK(decode_text(wide, "f", 5100).size() == 3000);
  CHECK_REFUSED(decode_text(wide, "f", 4900), "--max-memory");

  std::string long_row = "1";
  for (int i = 0; i < 10'000; ++i) long_row += ",1";
  CHECK_REFUSED(parse_array(long_row, "f", {.max_memory = 1'000'000}), "--max-memory");
}

TEST_CASE("a pipe is read like a file") {
  const Scratch scratch;
  REQUIRE(mkfifo((scratch / "pipe").c_str(), 0600) == 0);
  const std::jthread writer([&] { scratch.write("pipe", "1,2\n"); });
  CHECK(show(read_array(scratch / "pipe").values) == "1 2");
}

TEST_CASE("a path that holds no array says what it is") {
  const Scratch scratch;
  CHECK_REFUSED(read_array(scratch / "absent.csv"), "no such file");
  CHECK_REFUSED(read_array(scratch.path()), "is a directory");
  CHECK_REFUSED(contents(""), "f is empty");
  CHECK_REFUSED(contents("PK\3\4 xl/workbook.xml"), "save the sheet as CSV");
  CHECK_REFUSED(contents("PK\3\4 arr_0.npy"), ".npz");
  CHECK_REFUSED(contents("\x80\x04\x95"), "pickle");
  CHECK_REFUSED(contents("[1.5, 2]\n"), "f is JSON");
  CHECK_REFUSED(contents("\1\2\3\4\5\6"), "not text");
}
