#include "workloads/dataset.hpp"

#include <algorithm>
#include <limits>

#include <fmt/ranges.h>

#include "io/contents.hpp"
#include "io/npy.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace laggard;
using namespace std::string_literals;

namespace {

/// `options.labels` is the content of the file of labels, not its name.
Dataset load(std::string_view content, DataOptions options = {}) {
  const Scratch scratch;
  options.input = scratch.write("x", content);
  if (!options.labels.empty()) options.labels = scratch.write("y", options.labels);
  return read_dataset(options);
}

/// Each row's features, and then 1 if it is positive.
std::string examples(const Dataset& data) {
  Matrix values(data.rows(), data.features() + 1);
  for (std::size_t i = 0; i < data.rows(); ++i) {
    const auto set = [&](std::size_t col, double value) { values(i, col) = value; };
    std::visit([&](const auto& rows) { rows.for_each_entry(i, set); }, data.values);
    set(data.features(), data.positive[i] ? 1 : 0);
  }
  return show(values);
}

std::string notes(const Dataset& data) { return fmt::format("{}", fmt::join(data.notes, "\n")); }

std::string npy(const std::vector<std::size_t>& shape, const std::vector<double>& values) {
  return npy_header(shape).append(reinterpret_cast<const char*>(values.data()),
                                  values.size() * sizeof(double));
}

/// A header and 30 rows, each of a cell that holds its number and of a class.
std::string thirty_rows(std::string_view before) {
  std::string text = "a,b,y\n";
  for (int i = 0; i < 30; ++i) text += fmt::format("{}{},{},{}\n", before, i, i % 3, i % 2);
  return text;
}

const std::string three_images = "\0\0\x08\x03\0\0\0\3\0\0\0\1\0\0\0\2\1\2\3\4\5\xff"s;

}  // namespace

TEST_CASE("the built-in data is 1,000 small images of each class") {
  const Dataset data = read_dataset({});
  CHECK(data.rows() == 2000);
  CHECK(data.features() == 14 * 14);
  CHECK(std::count(data.positive.begin(), data.positive.end(), true) == 1000);
  CHECK_REFUSED(read_dataset({.label_column = "y"}), "--input");
}

TEST_CASE("an array takes its classes from a file of numbers or words") {
  const std::string labels =
      GENERATE("\0\0\x08\x01\0\0\0\3\6\0\6"s, npy({3}, {1, -1, 1}), "2\n1\n2.0\n"s,
               "yes\nno\nyes\n"s, "spam\nyes\nno\nyes\n"s, ",y\n0,1\n1,0\n2,1\n"s);
  const Dataset data = load(three_images, {.labels = labels});
  CHECK(examples(data) == "1 2 1; 3 4 0; 5 255 1");
  CHECK(data.is_images);
}

TEST_CASE("--classes picks two classes, the negative one first") {
  const auto with = [](const std::string& classes) {
    return load(three_images, {.labels = "10\n2\n7\n", .classes = classes});
  };
  CHECK(examples(with("10, 7")) == "1 2 0; 5 255 1");
  CHECK_THAT(notes(with("10,7")), mentions("left out 1 of other classes"));
  CHECK_REFUSED(with(""), "has 3 classes: 2, 7 and 10; choose");
  CHECK_REFUSED(with("2,3"), "has no class '3'");
  CHECK_REFUSED(with("2"), "two different classes");
  CHECK_REFUSED(with("2,2.0"), "two different classes");
}

TEST_CASE("arrays that cannot be trained on are refused") {
  CHECK_REFUSED(load(three_images), "--labels");
  CHECK_REFUSED(load(three_images, {.labels = "1\n0\n"}), "has 2 labels, but");
  CHECK_REFUSED(load(three_images, {.labels = "1\n1\n1\n"}), "only the class 1");
  CHECK_REFUSED(load(three_images, {.categorical = "all"}), "--categorical is for CSV");
  const double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK_REFUSED(load(npy({2, 2}, {1, 2, 3, nan}), {.labels = "0\n1\n"}), "row 2, column 2");
  CHECK_REFUSED(load(three_images, {.labels = npy({3}, {0, nan, 1})}), "label 2 is nan");
}

TEST_CASE("dense rows take the narrowest type that loses nothing") {
  const auto element_size = [](const std::string& cell) {
    return std::get<CompactRows>(load("x,y\n1,0\n" + cell + ",1\n").values).element_size();
  };
  CHECK(element_size("255") == 1);
  CHECK(element_size("256") == 4);
  CHECK(element_size("-0.5") == 4);
  CHECK(element_size("0.1") == 8);
  CHECK(element_size("1e300") == 8);
}

TEST_CASE("LIBSVM stays sparse") {
  const Dataset data = load("\xef\xbb\xbf+1 2:3\r\n-1\r\n1 1:0.5\r\n");
  CHECK(examples(data) == "0 3 1; 0 0 0; 0.5 0 1");
  CHECK(std::holds_alternative<SparseRows>(data.values));
  CHECK(examples(load("1 1:1\n2 1:2\n3 2:3\n", {.classes = "2,1"})) == "1 0 1; 2 0 0");
  CHECK_REFUSED(load("1 1:1\n0 1:2\n", {.labels = "0\n1\n"}), "has its own labels");
}

TEST_CASE("the label column is named, counted or obvious") {
  const std::string table = "a,Class,b\n5,1,0\n7,0,1\n";
  CHECK(examples(load(table)) == "5 0 1; 7 1 0");
  CHECK_THAT(notes(load(table)), mentions("took column 2 ('Class')"));
  CHECK(examples(load(table, {.label_column = "B"})) == "5 1 0; 7 0 1");
  CHECK(examples(load("5.5,cat\n7,dog\n", {.label_column = "2"})) == "5.5 0; 7 1");
  CHECK_REFUSED(load(table, {.label_column = "c"}), "it has 'a', 'Class' and 'b'");
  CHECK_REFUSED(load("a,b\n1,0\n2,1\n"), "--label-column one of 'a' and 'b'");
  CHECK_REFUSED(load("y,label\n1,0\n2,1\n"), "cannot tell which column");
  CHECK_REFUSED(load("a,y\n1,0\n2,\n"), "line 3, column 2 ('y'): the label is empty");
  CHECK_REFUSED(load("y\n0\n1\n"), "no column of features");
}

TEST_CASE("words are one-hot encoded, and missing numbers become the mean") {
  const Dataset data = load("id,city,age,y\n1,Oslo,20,no\n2,,,yes\n3,Oslo,40,yes\n");
  CHECK(examples(data) == "20 1 0 0; 30 0 1 1; 40 1 0 1");
  CHECK(data.feature_names == std::vector<std::string>{"age", "city=Oslo", "city="});
  CHECK(std::holds_alternative<SparseRows>(data.values));
  CHECK_THAT(notes(data), mentions("1 in column 3 ('age') with 30") && mentions("is an index"));
}

TEST_CASE("codes are one-hot encoded on request") {
  const std::string table = "ACTION,RESOURCE,MGR_ID\n1,39353,85475\n0,17183,1540\n1,39353,14457\n";
  CHECK_THAT(notes(load(table)), mentions("--categorical all"));
  CHECK(examples(load(table, {.categorical = "all"})) == "1 0 1 0 0 1; 0 1 0 1 0 0; 1 0 0 0 1 1");
  CHECK(load(table, {.categorical = "resource"}).features() == 3);
  CHECK_REFUSED(load(table, {.categorical = "2,ROLE"}), "no column 'ROLE' (--categorical)");
}

TEST_CASE("a column that is unlike categories is not encoded silently") {
  const std::string stray = "a,y\n1,0\n2,1\nthree,0\n";
  CHECK_REFUSED(load(stray), "line 4, column 1 ('a'): 'three' is not a number");
  CHECK(load(stray, {.categorical = "a"}).features() == 3);
  CHECK_REFUSED(load(thirty_rows("$")), "'$0' is not a number");
  CHECK_THAT(notes(load(thirty_rows("guest"))), mentions("left out column 1"));
}

TEST_CASE("a table of words alone needs a header") {
  const std::string rows = "p,x\ne,x\np,b\n";
  CHECK(examples(load("class,cap\n" + rows)) == "1 0 1; 1 0 0; 0 1 1");
  CHECK_REFUSED(load(rows, {.label_column = "1"}), "could be data or a header");
}

TEST_CASE("a first row of words is data on request") {
  CHECK(examples(load("p,x\ne,x\np,b\n", {.label_column = "1", .no_header = true})) ==
        "1 0 1; 1 0 0; 0 1 1");
  CHECK_THAT(notes(load("p,z\ne,x\np,b\n", {.label_column = "1"})), mentions("--no-header"));
  CHECK_REFUSED(load("a,?,u\nb,3,v\na,4,w\n", {.label_column = "1"}), "--no-header");
}

TEST_CASE("a question mark is a missing value") {
  CHECK(examples(load("1,2\n?,4\n5,2\n", {.label_column = "2"})) == "1 0; 3 1; 5 0");
  const std::string unlabelled = "x,y\n1,a\n2,?\n3,b\n";
  CHECK_REFUSED(load(unlabelled), "line 3, column 2 ('y'): the label is '?'");
  CHECK(examples(load(unlabelled, {.classes = "a,b"})) == "1 0; 3 1");
}

TEST_CASE("a class may stand in single quotes") {
  const std::string classes = GENERATE("", "-1,1", "'-1','1'");
  CHECK(examples(load("5,'-1'\n7,'1'\n", {.label_column = "2", .classes = classes})) == "5 0; 7 1");
}

TEST_CASE("labels may be one-hot") {
  const std::string labels =
      GENERATE(npy({3, 2}, {0, 1, 1, 0, 0, 1}), npy({3, 3}, {0, 0.1, 0.9, 0.9, 0.1, 0, 0, 0, 1}),
               "0,1\n1,0\n0,1\n"s, ",yes,no\n0,True,False\n1,False,True\n2,True,False\n"s);
  CHECK(examples(load(three_images, {.labels = labels})) == "1 2 1; 3 4 0; 5 255 1");
}

TEST_CASE("rows of labels that name no single class are refused") {
  const std::string second_row = GENERATE("1,1", "0,0", "0.5,0.5", "7,1", "2,-1");
  CHECK_REFUSED(load(three_images, {.labels = "1,0\n" + second_row + "\n0,1\n"}), "row 2");
}

TEST_CASE("labels and categories count towards the memory limit") {
  std::string text = "a,y\n";
  for (int i = 0; i < 10'000; ++i) text += fmt::format("{},{}\n", i, i % 2);
  CHECK(load(text, {.max_memory = 2'000'000}).rows() == 10'000);
  CHECK_REFUSED(load(text, {.categorical = "a", .max_memory = 2'000'000}), "--max-memory");

  const std::string bytes = "\0\0\x08\x01\0\1\0\0"s + std::string(65'535, '\0') + '\1';
  CHECK_REFUSED(load(bytes, {.labels = bytes, .max_memory = 1'000'000}), "--max-memory");
}

TEST_CASE("a blank row in a table of words loses none of the rows above it") {
  CHECK(examples(load("Mushrooms\n\nclass,cap\np,x\n\ne,z\np,x\n")) == "1 0 1; 0 1 0; 1 0 1");
}
