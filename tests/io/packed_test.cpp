#include <algorithm>
#include <limits>
#include <string>

#include "io/contents.hpp"
#include "support/catch.hpp"

using namespace laggard;
using namespace std::string_literals;

namespace {

std::string npy(std::string_view type, std::string_view shape, const std::string& data,
                std::string_view fortran = "False", char version = 1) {
  const std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", type, fortran, shape);
  std::string length(version == 1 ? 2 : 4, '\0');
  length.front() = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

const std::string float_one = "\0\0\x80\x3f"s;
const std::string float_nan = "\0\0\xc0\x7f"s;
const std::string float_infinity = "\0\0\x80\x7f"s;

}  // namespace

TEST_CASE("NPY holds every real type in both byte orders") {
  struct Case {
    std::string type, little_endian, value;
  };
  for (const Case& sample : {
           Case{"b1", "\x01", "1"},
           Case{"u1", "\xfe", "254"},
           Case{"i1", "\xfe", "-2"},
           Case{"u2", "\xfe\xff", "65534"},
           Case{"i2", "\xfe\xff", "-2"},
           Case{"u4", "\xfe\xff\xff\xff", "4294967294"},
           Case{"i4", "\xfe\xff\xff\xff", "-2"},
           Case{"u8", "\0\0\0\0\0\0\0\x80"s, "9.22337203685e+18"},
           Case{"i8", "\xfe\xff\xff\xff\xff\xff\xff\xff", "-2"},
           Case{"f2", "\0\xc1"s, "-2.5"},
           Case{"f2", "\x01\0"s, "5.96046447754e-08"},
           Case{"V2", "\x20\xc0", "-2.5"},
           Case{"f4", "\0\0\x20\xc0"s, "-2.5"},
           Case{"f8", "\0\0\0\0\0\0\x04\xc0"s, "-2.5"},
           Case{"f12", "\0\0\0\0\0\0\0\xa0\0\xc0??"s, "-2.5"},
           Case{"f16", "\0\0\0\0\0\0\0\xa0\0\xc0??????"s, "-2.5"},
       }) {
    CAPTURE(sample.type);
    std::string bytes = sample.little_endian;
    CHECK(contents(npy("'<" + sample.type + "'", "(1,)", bytes)) == sample.value);
    std::ranges::reverse(bytes);
    CHECK(contents(npy("'>" + sample.type + "'", "(1,)", bytes)) == sample.value);
  }
}

TEST_CASE("NPY of any version, rank and order gives a row per first index") {
  const std::string data = "\1\2\3\4\5\6\7\x08";
  for (const char version : {'\1', '\2', '\3'}) {
    CHECK(contents(npy("'|u1'", "(2, 4)", data, "False", version)) == "1 2 3 4; 5 6 7 8");
  }
  CHECK(contents(npy("'|u1'", "()", "\7")) == "7");
  CHECK(contents(npy("'|u1'", "(2L,)", "\1\2")) == "1; 2");
  CHECK(contents(npy("'|u1'", "(2, 4)", data, "True")) == "1 3 5 7; 2 4 6 8");
  CHECK(contents(npy("'|u1'", "(2, 2, 2)", data, "True")) == "1 5 3 7; 2 6 4 8");
  CHECK(parse_array(npy("'|u1'", "(2, 1, 4)", data), "f").shape ==
        std::vector<std::size_t>{2, 1, 4});
}

TEST_CASE("NPY that holds no real numbers is refused with a fix") {
  CHECK_REFUSED(contents(npy("'<c16'", "(1,)", "")), "complex");
  CHECK_REFUSED(contents(npy("'|O'", "(1,)", "")), "Python objects");
  CHECK_REFUSED(contents(npy("'<U3'", "(1,)", "")), "strings");
  CHECK_REFUSED(contents(npy("[('a', '<f8')]", "(1,)", "")), "structured");
  CHECK_REFUSED(contents(npy("'<f8'", "(0, 3)", "")), "no numbers");
  const std::string binary128_one = std::string(14, '\0') + "\xff\x3f";
  CHECK_REFUSED(contents(npy("'<f16'", "(1,)", binary128_one)), "not in x86's format");
}

TEST_CASE("an NPY header is checked against what follows it") {
  const std::string whole = npy("'<f4'", "(2,)", float_one + float_one);
  for (std::size_t size = 6; size < whole.size(); ++size) {
    CHECK_REFUSED(contents(whole.substr(0, size)), "cut off");
  }
  CHECK_REFUSED(contents(whole + whole), "bytes after");
  CHECK_REFUSED(contents(npy("'<f8'", "(4294967296, 4294967296)", "")), "cut off");
  CHECK_REFUSED(contents(npy("'<f8'", "(-1,)", "")), "'shape'");
  CHECK_REFUSED(contents(npy("'<f8'", "(1,)", "", "False", 4)), "version 4");
  CHECK_REFUSED(parse_array(whole, "f", {.max_memory = 16}), "--max-memory");
}

TEST_CASE("only whole rows of an array may be NaN, and only among replies") {
  const auto second_row = [](const std::string& row) {
    return npy("'<f4'", "(2, 2)", float_one + float_one + row);
  };
  CHECK(contents(second_row(float_nan + float_nan), Gaps::rows) == "1 1; nan nan");
  CHECK_REFUSED(contents(second_row(float_nan + float_nan)), "row 2, column 1");
  CHECK_REFUSED(contents(second_row(float_one + float_nan), Gaps::rows), "row 2, column 2");
  CHECK_REFUSED(contents(second_row(float_infinity + float_infinity), Gaps::rows), "infinite");
}

TEST_CASE("IDX holds six types, big-endian") {
  const auto idx = [](char type, const std::string& data) {
    return "\0\0"s + type + "\1\0\0\0\1"s + data;
  };
  CHECK(contents(idx(0x08, "\xfe")) == "254");
  CHECK(contents(idx(0x09, "\xfe")) == "-2");
  CHECK(contents(idx(0x0b, "\xff\xfe")) == "-2");
  CHECK(contents(idx(0x0c, "\0\1\0\0"s)) == "65536");
  CHECK(contents(idx(0x0d, "\xc0\x20\0\0"s)) == "-2.5");
  CHECK(contents(idx(0x0e, "\xc0\x04\0\0\0\0\0\0"s)) == "-2.5");

  const std::string images = "\0\0\x08\3\0\0\0\2\0\0\0\1\0\0\0\2\1\2\3\4"s;
  CHECK(contents(images) == "1 2; 3 4");
  CHECK_REFUSED(contents(images.substr(0, 9)), "cut off");
  CHECK_REFUSED(contents(images.substr(0, 19)), "cut off");
}
