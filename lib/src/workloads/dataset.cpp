#include "workloads/dataset.hpp"

#include <filesystem>
#include <utility>

#include "core/require.hpp"
#include "embedded/shirt_labels.hpp"
#include "embedded/shirts.hpp"
#include "io/array.hpp"
#include "io/bytes.hpp"
#include "io/encoding.hpp"
#include "io/libsvm.hpp"
#include "workloads/labels.hpp"
#include "workloads/table_features.hpp"

namespace laggard {
namespace {

Dataset labelled(Dataset data, ClassSelection selection) {
  data.positive = std::move(selection.positive);
  data.notes.push_back(std::move(selection.note));
  return data;
}

void refuse_table_options(const DataOptions& options, std::string_view format) {
  require(options.label_column.empty() && options.categorical.empty(),
          "{} is for CSV and TSV, but {} is {}; leave it out",
          options.label_column.empty() ? "--categorical" : "--label-column", options.input, format);
}

/// Flattened images are recognised by having many columns, with values that are all bytes or all
/// between 0 and 1.
bool looks_like_pixels(const Features& features) {
  constexpr std::size_t smallest_image = 8 * 8;
  const auto* rows = std::get_if<CompactRows>(&features);
  if (rows == nullptr || rows->cols() < smallest_image) return false;
  if (rows->element_size() == 1) return true;
  bool in_range = true;
  for (std::size_t i = 0; i < rows->rows() && in_range; ++i) {
    rows->for_each_entry(i, [&](std::size_t /*col*/, double x) { in_range &= x >= 0 && x <= 1; });
  }
  return in_range;
}

/// Only the rows of the two classes are ever decoded.
Dataset from_array(const PackedArray& array, std::string_view name, const Labels& labels,
                   const DataOptions& options) {
  ClassSelection selection = select_classes(labels, options.classes);
  const auto read = [&](std::size_t i, std::span<double> values) {
    array.read_row(selection.rows[i], values);
    check_gaps(values, selection.rows[i], name, Gaps::none);
  };
  Dataset data{
      .values = CompactRows(selection.rows.size(), array.cols(), name, options.max_memory, read),
      .is_images = array.shape().size() > 2};
  return labelled(std::move(data), std::move(selection));
}

Dataset from_packed(std::string_view bytes, const DataOptions& options) {
  refuse_table_options(options, "an array");
  const PackedArray array = parse_packed_array(bytes, options.input);
  require(!options.labels.empty(),
          "{} holds no classes; give --labels a file with one for each row", options.input);
  return from_array(array, options.input, read_labels(options, array.rows()), options);
}

Dataset from_libsvm(std::string_view text, const DataOptions& options) {
  refuse_table_options(options, "a LIBSVM file");
  require(options.labels.empty(),
          "{} is a LIBSVM file, which has its own labels; leave out --labels", options.input);
  Libsvm file = parse_libsvm(text, options.input, options.max_memory);
  ClassSelection selection =
      select_classes({options.input, std::move(file.labels)}, options.classes);
  Dataset data{
      .notes = {fmt::format("{}: read as LIBSVM, with indices from {} to {}", options.input,
                            file.first_index, file.first_index + file.values.cols() - 1)},
      .values = file.values.pick(selection.rows),
      .first_feature = file.first_index};
  return labelled(std::move(data), std::move(selection));
}

Dataset from_table(std::string_view text, const DataOptions& options) {
  require(options.labels.empty() || options.label_column.empty(),
          "--labels and --label-column both say where the classes are; give one of them");
  const Table table(text, options.input, {.max_memory = options.max_memory});
  const ColumnRoles columns = classify_columns(table, options);
  const Labels labels =
      columns.label ? labels_in(table, *columns.label) : read_labels(options, table.rows());
  ClassSelection selection = select_classes(labels, options.classes);
  Dataset data = table_features(table, columns, selection.rows, options.max_memory);
  data.notes.insert(data.notes.begin(), columns.notes.begin(), columns.notes.end());
  return labelled(std::move(data), std::move(selection));
}

Dataset from_file(const DataOptions& options) {
  std::string content = read_bytes(options.input, options.max_memory);
  if (is_packed_array(content)) return from_packed(content, options);
  content = decode_text(content, options.input);
  return is_libsvm(content) ? from_libsvm(content, options) : from_table(content, options);
}

Dataset built_in(const DataOptions& options) {
  require(options.labels.empty() && options.label_column.empty() && options.categorical.empty(),
          "--labels, --label-column and --categorical describe a file; name it with --input");
  constexpr std::string_view name = "the built-in data";
  const std::string images = gunzip(embedded::shirts(), name, options.max_memory);
  const std::string labels = gunzip(embedded::shirt_labels(), name, options.max_memory);
  Dataset data = from_array(parse_packed_array(images, name), name,
                            labels_in(parse_packed_array(labels, name), name), options);
  data.name = "Fashion-MNIST's T-shirts and shirts at 14x14";
  data.notes.clear();
  return data;
}

}  // namespace

std::size_t Dataset::features() const {
  return std::visit([](const auto& matrix) { return matrix.cols(); }, values);
}

std::string Dataset::feature_name(std::size_t feature) const {
  return feature_names.empty() ? std::to_string(first_feature + feature) : feature_names[feature];
}

Dataset read_dataset(const DataOptions& options) {
  if (options.input.empty()) return built_in(options);
  Dataset data = from_file(options);
  // A model keeps a shuffled copy of the rows.
  const double bytes = std::visit([](const auto& rows) { return rows.bytes(); }, data.values);
  check_memory("training on " + options.input, 2 * bytes, options.max_memory);
  data.name = std::filesystem::path(options.input).filename();
  if (!data.is_images && looks_like_pixels(data.values)) {
    data.is_images = true;
    data.notes.push_back(options.input +
                         ": the features look like pixels, so they share one scale");
  }
  return data;
}

}  // namespace laggard
