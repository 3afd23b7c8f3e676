// The file formats.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "fuzz/target.hpp"
#include "io/array.hpp"
#include "io/encoding.hpp"
#include "io/idx.hpp"
#include "io/libsvm.hpp"
#include "io/npy.hpp"
#include "workloads/column_roles.hpp"
#include "workloads/labels.hpp"
#include "workloads/table_features.hpp"

namespace laggard::fuzz {
namespace {

using namespace std::string_literals;

constexpr std::uint64_t max_memory = 16 << 20;

/// The options follow from the input's length, so that the fuzzer varies them too.
TableLayout layout_for(std::string_view bytes) {
  constexpr std::array ignored{"", "", "", "1", "x, 3"};
  return {.no_header = bytes.size() % 4 == 0, .ignore_columns = ignored[bytes.size() % 5]};
}

void read_as_array(std::string_view bytes) {
  const auto gaps = static_cast<Gaps>(bytes.size() % 3);
  const auto layout = is_packed_array(bytes) ? std::nullopt : std::optional(layout_for(bytes));
  const Array array = parse_array(bytes, "input", {gaps, max_memory, layout});
  const std::span<const double> values = array.values.values();

  expect(!values.empty(), "an array has values");
  expect(values.size() == std::accumulate(array.shape.begin(), array.shape.end(), std::size_t{1},
                                          std::multiplies()),
         "an array has as many values as its shape says");
  const auto is_allowed = [&](double x) {
    return std::isfinite(x) || (std::isnan(x) && gaps != Gaps::none);
  };
  expect(std::ranges::all_of(values, is_allowed), "a value is finite, or a gap that was allowed");
}

void read_as_training_table(std::string_view bytes) {
  const DataOptions options{.label_column = "2", .categorical = bytes.size() % 3 == 0 ? "all" : ""};
  const Table table(bytes, "input", {.max_memory = max_memory, .layout = layout_for(bytes)});
  const ColumnRoles columns = classify_columns(table, options);
  const Labels labels = labels_in(table, columns.label.value(), options);
  const ClassSelection selection = select_classes(labels, "", table.budget());
  const Dataset data = table_features(table, columns, selection.rows, table.budget());
  expect(data.feature_names.size() == data.features(), "each feature has a name");
}

void read_as_labels(std::string_view bytes) {
  const Labels labels = labels_in(parse_packed_array(bytes, "input"), "input", max_memory);
  expect(!labels.values.empty(), "there are labels");
}

/// A reader throws at its first complaint, so each input goes to only one of two.
template <void (*other)(std::string_view)>
void read_as_array_or(std::string_view bytes) {
  bytes.size() % 7 < 2 ? other(bytes) : read_as_array(bytes);
}

template <bool (*is_format)(std::string_view)>
void read_if(std::string_view bytes) {
  if (is_format(bytes)) read_as_array_or<read_as_labels>(bytes);
}

void read_as_libsvm(std::string_view bytes) {
  const std::string text = decode_text(bytes, "input", max_memory);
  if (!is_libsvm(text)) return;
  const Libsvm file = parse_libsvm(text, "input", max_memory);

  expect(file.labels.size() == file.values.rows(), "each row has a label");
  for (std::size_t row = 0; row < file.values.rows(); ++row) {
    file.values.for_each_entry(row, [&](std::size_t col, double value) {
      expect(col < file.values.cols() && std::isfinite(value), "an entry is finite, and in range");
    });
  }
}

std::string npy_seed(std::string_view type, std::string_view fortran, std::string_view shape,
                     std::size_t bytes) {
  std::string header = "{'descr': '";
  header.append(type).append("', 'fortran_order': ").append(fortran);
  header.append(", 'shape': ").append(shape).append(", }\n");
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header +
         std::string(bytes, '\1');
}

}  // namespace

Target npy_target() {
  return {"npy",
          read_if<is_npy>,
          {npy_seed("<f8", "False", "(2, 3)", 48), npy_seed(">i2", "True", "(2, 2, 2)", 16),
           npy_seed("<f2", "False", "(4L,)", 8), npy_seed("|b1", "False", "()", 1),
           npy_seed("<f16", "True", "(1, 2)", 32), npy_seed("|V2", "False", "(2, 2)", 8)}};
}

Target csv_target() {
  return {"csv",
          read_as_array_or<read_as_training_table>,
          {"1,2\n3,4\n", ",x,y\r\n0,1.5,\"2\"\r\n1,NaN,\r\n",
           "sep=;\nid;a;b\n1;1,5;1.234,5\n2;2,5;3\nTotal;4;5\n",
           "# remark\nA title\n\ntime\tname\tok\nms\t\t\n1e-3\t\"a \"\"b\"\"\"\ttrue\n",
           "\xef\xbb\xbfprice share\n$1,000 5%\n(2) 7%\n", "\377\3761\0,\0002\0\n\0"s,
           "x,y,city\n?,'-1',Oslo\n2.5,'1',?\n", "a,b\r\n\2261.5,2\r\n\2403,4\r\n",
           "\0\0\376\377\0\0\0001\0\0\0\n"s,
           // "1,2\n", gzipped.
           "\37\213\10\0\0\0\0\0\2\3\63\324\61\342\2\0\63\102\41\125\4\0\0\0"s}};
}

Target idx_target() {
  return {"idx",
          read_if<is_idx>,
          {"\0\0\x08\1\0\0\0\3abc"s, "\0\0\x0b\3\0\0\0\1\0\0\0\2\0\0\0\2abcdefgh"s,
           "\0\0\x0d\2\0\0\0\2\0\0\0\1abcdefgh"s, "\0\0\x0e\0abcdefgh"s}};
}

Target libsvm_target() {
  return {"libsvm",
          read_as_libsvm,
          {"+1 3:0.5 17:1 # remark\n-1 1:1e-3\n", "0\r\n2 qid:4 0:1\t9:-2.5\r\n"}};
}

}  // namespace laggard::fuzz
