#include "io/libsvm.hpp"

#include "io/contents.hpp"
#include "support/catch.hpp"

using namespace laggard;

namespace {

Libsvm parse(std::string_view text, std::uint64_t max_memory = 1'000'000) {
  REQUIRE(is_libsvm(text));
  return parse_libsvm(text, "f", max_memory);
}

std::string dense(const SparseRows& rows) {
  Matrix values(rows.rows(), rows.cols());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    rows.for_each_entry(i, [&](std::size_t col, double value) { values(i, col) = value; });
  }
  return show(values);
}

}  // namespace

TEST_CASE("LIBSVM reads the same however it is laid out") {
  const std::string text = GENERATE(
      "1\n-1 1:0.5 3:2\n1 2:-4\n", "1\n-1 0:.5 2:2\n1 1:-4", "1 1:0\n-1 3:+2 1:5e-1\n1 2:-4\n",
      "# made: today\n\n1 qid:1\n -1\tqid:1  1:0.5 3:2 # 9:9\n\n1 2:-4 \n");
  CAPTURE(text);
  const Libsvm file = parse(text);
  CHECK(dense(file.values) == "0 0 0; 0.5 0 2; 0 -4 0");
  CHECK(file.values.entries() == 3);
  CHECK(file.labels == std::vector<std::string>{"1", "-1", "1"});
}

TEST_CASE("LIBSVM indices count from 1 unless there is a 0") {
  CHECK(parse("1 2:1\n").first_index == 1);
  CHECK(parse("1 2:1\n0 0:0\n").first_index == 0);
}

TEST_CASE("a broken LIBSVM line is refused with its number") {
  const auto second = [](const std::string& line) { return parse("1 1:1\n" + line); };
  CHECK_REFUSED(second("1 2:1 1:1 2:3"), "f, line 2: the index 2 comes twice");
  for (const std::string value : {"nan", "inf", "1e999", "", "x", "1,234", "1:2"}) {
    CHECK_REFUSED(second("1 2:" + value), "line 2: the value of");
  }
  for (const std::string index : {"-1", "1.5", "", "x", "4294967296", "99999999999999999999999"}) {
    CHECK_REFUSED(second("1 " + index + ":1"), "line 2: the index of");
  }
  CHECK_REFUSED(second("1 2000000000:1"), "line 2: a model with the index 2000000000 needs");
  CHECK_REFUSED(second("1 2"), "line 2: '2' is no index:value");
  CHECK_REFUSED(second("1:1 2:1"), "line 2: '1:1' is no label");
  CHECK_REFUSED(second("nan 2:1"), "line 2: 'nan' is no label");
  CHECK_REFUSED(second("1,2 2:1"), "line 2: '1,2' is several labels");
  CHECK_REFUSED(parse("1 qid:1\n"), "no features");
  CHECK_REFUSED(parse("1 1:1\n", 50), "--max-memory");
}

TEST_CASE("LIBSVM is told from tables") {
  for (const auto* table : {"1 2\n3 4\n", "1\n2\n", "id time\n1 12:30\n", "1, 12:30\n",
                            "2024-01-02 12:30,5\n", "2024-01-02 12:30\t5\n", "1 12:30:00\n"}) {
    CAPTURE(table);
    CHECK_FALSE(is_libsvm(table));
  }
  CHECK_REFUSED(contents("+1 1:2\r\n-1 2:1\r\n"), "f is a sparse LIBSVM file");
}
