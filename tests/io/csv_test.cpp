#include "io/contents.hpp"
#include "io/table.hpp"
#include "support/catch.hpp"

using namespace laggard;
using namespace std::string_literals;

namespace {

void check_all_read_as(const std::string& expected, std::initializer_list<std::string> files,
                       Gaps gaps = Gaps::none) {
  for (const std::string& file : files) {
    CAPTURE(file);
    CHECK(contents(file, gaps) == expected);
  }
}

std::string widen(std::string_view ascii, std::string_view before, std::string_view after) {
  std::string wide;
  for (const char c : ascii) wide.append(before).append(1, c).append(after);
  return wide;
}

const std::string plain = "1.5,-2\n3,1200\n";
const std::string expected_values = "1.5 -2; 3 1200";

}  // namespace

TEST_CASE("encodings and line ends make no difference") {
  check_all_read_as(expected_values, {
                                         plain,
                                         "1.5,-2\r\n3,1200",
                                         "1.5,-2\r3,1200\r",
                                         "\xef\xbb\xbf" + plain,
                                         "\xff\xfe" + widen(plain, "", "\0"s),
                                         "\xfe\xff" + widen(plain, "\0"s, ""),
                                         "\xff\xfe\0\0"s + widen(plain, "", "\0\0\0"s),
                                         widen(plain, "", "\0"s),
                                         "\xb5,\xe9\n" + plain + "\x1a",
                                     });
  CHECK(Table("latency (\xb5s)\n1\n", "f").columns().front().name == "latency (µs)");
  CHECK_REFUSED(Table("\xb5s\n1\n", "f"), "save it as CSV in UTF-8");
  CHECK(Table("\xff\xfe\x3d\xd8\x00\xde\n\0\x31\0"s, "f").columns().front().name == "\U0001f600");
}

TEST_CASE("a lone character decides the encoding, wherever it stands") {
  CHECK(contents("a,b\r\n\x96"
                 "1.5,2\r\n\x96"
                 "3,4.25\r\n") == "-1.5 2; -3 4.25");
  std::string text;
  for (int i = 0; i < 20'000; ++i) text += "1\n";
  const Matrix values = parse_array(text + "−2\n", "f").values;
  CHECK(values.rows() == 20'001);
  CHECK(values.values().back() == -2);
  CHECK_REFUSED(contents("\xff\xfe" + widen(plain, "", "\0"s) + "1"), "middle of a character");
}

TEST_CASE("numbers behind a strange sign are never left out as words") {
  const std::string sign = GENERATE("—", "\u0096", "â€“", "₹", "≈", "USD ", "R$", "*");
  CAPTURE(sign);
  CHECK_REFUSED(contents("a,b\n" + sign + "1.5,2\n" + sign + "3.5,4\n"), "line 2, column 1");
  CHECK_REFUSED(contents("—3\n4\n"), "line 1");
  CHECK(contents("a,b\nrun 1,2\nv1.5,4\nimg_3.png,6\n") == "2; 4; 6");
}

TEST_CASE("the user can say that there is no header, and which columns to ignore") {
  const auto with = [](std::string_view text, TableLayout layout, Gaps gaps = Gaps::none) {
    return show(parse_array(text, "f", {.gaps = gaps, .layout = std::move(layout)}).values);
  };
  CHECK(with("0,1,2\n0.5,1.5,2.5\n", {.no_header = true}) == "0 1 2; 0.5 1.5 2.5");
  CHECK(with("# a b\n\n1 2\n", {.no_header = true}) == "1 2");
  CHECK_REFUSED(with("x,y\n1,2\n", {.no_header = true}), "'x' is not a number");
  CHECK(with("a,b,c\n1,2 kg,3\n", {.ignore_columns = "B, 3"}) == "1");
  CHECK(with("w0,1\nw1,\n", {.ignore_columns = "1"}, Gaps::rows) == "1; nan");
  CHECK_REFUSED(with("a,b\n1,2\n", {.ignore_columns = "c"}), "no column 'c' (--ignore-columns)");
  CHECK_REFUSED(with("a,b\n1,2\n", {.ignore_columns = "a,b"}), "leaves no column");
  CHECK_REFUSED(contents("0,1,2\n7,3,9\n"), "write its 0 as 0.0");
}

TEST_CASE("separators and quotes make no difference") {
  check_all_read_as(expected_values, {
                                         "1.5;-2\n3;1200\n",
                                         "1.5\t-2\n3\t1200\n",
                                         "1.5|-2\n3|1200\n",
                                         "1.5,\t-2\n3,\t1200\n",
                                         "  1.5    -2\n    3  1200\n",
                                         "sep=#\n#1.5#-2\n#3#1200\n",
                                         "\"1.5\", \"-2\"\n\"3\" ,1200\n",
                                         "x,y,\n1.5,-2,\n3,1200,\n",
                                         ",1.5,-2,,\n,3,1200,,\n,,,,\n",
                                     });
}

TEST_CASE("numbers are read as spreadsheets spell them") {
  check_all_read_as(expected_values, {
                                         "+1.5,−2\n3.0,1.2E+03\n",
                                         "１．５,(2)\n3,\"1,200\"\n",
                                         "1.5,2-\n3,1'200\n",
                                         "1,5;-2\n3;1.200\n",
                                         "1,5\t-2\n3\t1\u00a0200,0\n",
                                         "\"1,5\",-2\n3,\"1,2e3\"\n",
                                     });
  CHECK(contents("1.234\n2.345\n") == "1.234; 2.345");
  CHECK(contents("x\n1,5\n3\n") == "1.5; 3");
  CHECK(contents("sep=;\n1,5\n3,5\n") == "1.5; 3.5");
  CHECK(contents("1,5\n3,5\n") == "1 5; 3 5");
  CHECK(contents("x,flag\n2,True\n3,FALSE\n") == "2 1; 3 0");
}

TEST_CASE("what stands around the data is left out") {
  check_all_read_as(expected_values, {
                                         "x,y\n" + plain,
                                         "\nx,y\n\n1.5,-2\n  \n,\n3,1200\n\n",
                                         "Report 2024,\n,\nx,y\n" + plain,
                                         "Report\n" + plain,
                                         "Exported,2024-05-01\nRuns,12\n\nx,y\n" + plain,
                                         "Values,\nx,y\n(m),[kg]\n" + plain,
                                         "# x y\n1.5 -2\n3 1200\n# end\n",
                                         "```csv\n" + plain + "```\n",
                                         ",x,y\n7,1.5,-2\n4,3,1200\n",
                                         ",0,1\n0,1.5,-2\n1,3,1200\n",
                                         "0,1\n1.5,-2.0\n3.0,1200.0\n",
                                         "id,x,y\n1,1.5,-2\n2,3,1200\n",
                                         "x,y,remarks\n1.5,-2,a;b\n3,1200,c;d\n",
                                     });
  CHECK(contents("Some report\n\"\"\n1\n2\n") == "1; 2");

  const Array array = parse_array("name,x,y\na,1.5,-2\nb,3,1200\n\nTotal,4.5,1198\n", "f");
  CHECK(show(array.values) == expected_values);
  CHECK(array.notes ==
        std::vector<std::string>{"f, line 5: left out the row 'Total'",
                                 "f: left out column 1 ('name'), which holds no numbers"});
}

TEST_CASE("a first row of data is never taken for a header") {
  CHECK(contents("0,1,2\n3,4,5\n") == "0 1 2; 3 4 5");
  CHECK(contents("0\n0.5\n1\n") == "0; 0.5; 1");
  CHECK_REFUSED(contents("about 1.5\n2\n"), "line 1");
  CHECK_REFUSED(contents("#DIV/0!\n2\n"), "spreadsheet's error");
  CHECK_REFUSED(contents("n/a,n/a\n1,2\n"), "line 1");
  CHECK_REFUSED(contents("x,2\n1,2\n"), "a header has only names");
}

TEST_CASE("what could be read in two ways is refused") {
  CHECK_REFUSED(contents("1.200;3\n"), "'1.200' could be 1.2 or 1200");
  CHECK_REFUSED(contents("\"1,200\",3\n"), "'1,200' could be 1200 or 1.2");
  CHECK_REFUSED(contents("1.5;2,5\n"), "different decimal marks");
  CHECK_REFUSED(contents("x\n1,5\n2,5\n"), "'sep=;'");
  CHECK_REFUSED(contents("1,5\n2\n3\n"), "'sep=;'");
  CHECK_REFUSED(contents("0,1,2\n7,3,9\n"), "header=False");
  CHECK_REFUSED(contents("0\n0.1\n0.2\n"), "header=False");
  CHECK_REFUSED(contents(",x\n0.5,1\n"), "data or an index");
}

TEST_CASE("a broken table is refused with the place and the value") {
  CHECK_REFUSED(contents("x,y\n1,2\n\n3,abc\n"),
                "f, line 4, column 2 ('y'): 'abc' is not a number");
  CHECK_REFUSED(contents("1,2\n3,\n"), "line 2, column 2: the cell is empty");
  CHECK_REFUSED(contents("1\n\"\"\n2\n"), "line 2, column 1: the cell is empty");
  CHECK_REFUSED(contents("1,2\n3,-inf\n"), "not finite");
  CHECK_REFUSED(contents("1,2\n3,4%\n"), "'4%'");
  CHECK_REFUSED(contents("1,2,3\n4,5\n"), "line 2: the row has 2 of the 3 cells");
  CHECK_REFUSED(contents("x,y\n1,2\n3,4,5\n"), "line 3: the row has 3 cells");
  CHECK_REFUSED(contents("1,2\n3,\"4\n"), "line 2: the quote");
  CHECK_REFUSED(contents("x,y\n"), "no rows");
  CHECK_REFUSED(contents(" \n\n"), "no data");
}

TEST_CASE("missing replies keep their rows") {
  check_all_read_as(
      "nan nan; 1 2; nan nan; nan nan",
      {",\n1,2\n,\n,\n\n", "a,b\nNaN,nan\n1,2\n\nNA,\nnan\n", "nan nan\n1 2\nnan nan\nnan nan\n",
       ",0,1\n0,,\n1,1,2\n2,,\n3,,\n", "worker,a,b\n0,,\n1,1,2\n2,,\n3,,\n"},
      Gaps::rows);
  check_all_read_as("nan; 1; nan; 2",
                    {"\n1\n\n2\n\n", "y\n\"\"\n1\n\"\"\n2\n", "y\r\r\n\r\r\n1\r\r\n \r\r\n2\r\r\n",
                     "#N/A\n1\n#N/A\n2\n", "?\n1\n?\n2\n"},
                    Gaps::rows);
  CHECK(parse_array("1,2\n,\n3,4\n", "f", {.gaps = Gaps::rows}).notes ==
        std::vector<std::string>{"f: counted 1 empty row as missing, the first on line 2"});
  CHECK_REFUSED(contents("1,2\n3,\n", Gaps::rows), "a whole row");
  CHECK_REFUSED(contents("failed,\n1,2\n", Gaps::rows), "line 1: this could be");
  CHECK_REFUSED(contents("a,b\n-,-\n1,2\n", Gaps::rows), "line 2: this could be");
  CHECK_REFUSED(contents("Some report\n\n1\n", Gaps::rows), "line 2: this could be");
}

TEST_CASE("a table keeps text, names and lines") {
  const Table table("label,,note\nyes,,\"say \"\"hi\"\",\nthen go\"\nno,,5\" disk\n", "f");
  REQUIRE(table.rows() == 2);
  REQUIRE(table.cols() == 2);
  CHECK(table.cell(0, 1) == "say \"hi\",\nthen go");
  CHECK(table.cell(1, 1) == "5\" disk");
  CHECK(table.locate(1, 1) == "f, line 4, column 3 ('note')");
}
